//! Deleting in two stages, as Greenhouse's own web app does: a conversation is first marked as
//! deleted, which can be undone, and erased a little later.

use std::time::Duration;

use client::ApiError;
use leptos::{html, prelude::*};
use protocol::{Extra, Session, SessionId};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::list::title;
use crate::{
    attach::shelf::Shelf,
    chats::Chats,
    focus,
    link::{Link, session_path},
    remembered::Due,
    restoring, words,
};

const UNDO_FOR: Duration = Duration::from_secs(20);
/// How often a station that is down is asked again to restore a conversation.
const RESTORE_EVERY: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Deletion {
    link: Link,
    chats: Chats,
    /// With a number that tells this deletion from an earlier one of the same conversation.
    undoable: RwSignal<Option<(u32, Session)>>,
    deletions: StoredValue<u32>,
    /// Set whenever a conversation is back, to that conversation if it is known.
    pub(super) restored: RwSignal<Option<Session>>,
}

impl Deletion {
    /// Finishes the deletions and undoings that the panel's closing or the station's failure interrupted.
    pub fn resume(link: Link, chats: Chats) -> Self {
        let deletion = Self {
            link,
            chats,
            undoable: RwSignal::new(None),
            deletions: StoredValue::new(0),
            restored: RwSignal::new(None),
        };
        for id in link.remembered().due(Due::Restoring) {
            link.tasks.spawn(deletion.restore(id, None, None));
        }
        for id in link.remembered().due(Due::Erasing) {
            link.tasks.spawn(async move {
                let _no_offer = lock_offer(&id).await;
                deletion.erase(id).await;
            });
        }
        deletion
    }

    pub(super) async fn delete(self, session: Session) -> Result<(), ApiError> {
        let link = self.link;
        restoring::mark(link, &session.id, "deleted").await?;
        self.chats.close(&session.id);
        if link.session_id().as_ref() == Some(&session.id) {
            link.remembered().set_conversation(None);
            link.opening.set(None);
        }
        self.erase_later(session);
        Ok(())
    }

    fn erase_later(self, session: Session) {
        let (link, id) = (self.link, session.id.clone());
        link.remembered().set_due(&id, Some(Due::Erasing));
        let number = self.deletions.get_value() + 1;
        self.deletions.set_value(number);
        if let Some((_, earlier)) = self.undoable.write().replace((number, session)) {
            link.tasks.spawn(self.erase(earlier.id));
        }
        link.tasks.spawn(async move {
            let (_offer, ()) = futures::join!(lock_offer(&id), chrome::timer::sleep(UNDO_FOR));
            let due = self
                .undoable
                .write()
                .take_if(|(undoable, _)| *undoable == number);
            if let Some((_, session)) = due {
                focus::rescue(focus::SCREEN.into());
                self.erase(session.id).await;
            }
        });
    }

    pub(super) fn offer(self, problem: RwSignal<Option<String>>) -> impl IntoView {
        let undo = move |_| {
            let Some((_, session)) = self.undoable.write().take() else {
                return;
            };
            let (link, id) = (self.link, session.id.clone());
            link.remembered().set_due(&id, Some(Due::Restoring));
            link.tasks
                .spawn(self.restore(id, Some(session), Some(problem)));
        };
        let undoable = Memo::new(move |_| self.undoable.get());
        move || {
            let (_, session) = undoable.get()?;
            // The row that had the focus is gone.
            let button = focus::on_arrival::<html::Button>();
            Some(view! {
                <div class="notice note">
                    <p role="status" class="truncate">{words::deleted(&title(&session))}</p>
                    <button class="button small" node_ref=button on:click=undo>{words::undo}</button>
                </div>
            })
        }
    }

    /// Goes on asking for as long as the station may yet come back.
    async fn restore(
        self,
        id: SessionId,
        session: Option<Session>,
        mut problem: Option<RwSignal<Option<String>>>,
    ) {
        let mut stored = None;
        // Another window may have done it meanwhile.
        while self.link.remembered().is_due(Due::Restoring, &id) {
            let error = match restoring::restore(self.link, &id).await {
                Ok(reply) => {
                    stored = reply;
                    break;
                }
                Err(error) => error,
            };
            let is_gone = error == ApiError::NotFound;
            if let Some(problem) = problem.take() {
                let cause = self.link.explain(&error);
                problem.try_set(Some(if is_gone {
                    cause
                } else {
                    words::restoring_later(&cause)
                }));
                focus::rescue(focus::SCREEN.into());
            }
            if is_gone {
                return;
            }
            let is_down = error == ApiError::Unreachable;
            chrome::timer::sleep(if is_down { RESTORE_EVERY } else { UNDO_FOR }).await;
        }
        self.restored.set(session.or(stored));
    }

    async fn erase(self, id: SessionId) {
        let remembered = self.link.remembered();
        if !remembered.is_due(Due::Erasing, &id) {
            return;
        }
        match erase_if_deleted(self.link, &id).await {
            Ok(true) | Err(ApiError::NotFound) => {
                remembered.set_draft(Some(&id), "");
                remembered.set_edit(&id, None);
                Shelf::of_edit(&remembered, &id).clear();
                Shelf::of(remembered.clone(), Some(id.clone())).clear();
            }
            Ok(false) => {}
            Err(_) => return,
        }
        remembered.set_due(&id, None);
    }
}

/// False if the conversation has been restored or written to since, from any browser.
async fn erase_if_deleted(link: Link, id: &SessionId) -> Result<bool, ApiError> {
    link.acquaint().await;
    let (api, mut path) = (link.api(), session_path(id));
    if link.announces(Extra::SafeHistory) {
        path += "?if_deleted=true";
    } else if api.get::<Value>(&path).await?["session"]["status"] != "deleted" {
        return Ok(false);
    }
    match api.delete::<IgnoredAny>(&path).await {
        Err(ApiError::Refused { status: 409, .. }) => Ok(false),
        reply => reply.map(|_| true),
    }
}

/// Held while a panel offers to undo, so that the panel of another window does not erase meanwhile.
async fn lock_offer(id: &SessionId) -> Option<chrome::locks::Lock> {
    chrome::locks::acquire(&format!("deleting/{}", id.as_str()))
        .await
        .ok()
}
