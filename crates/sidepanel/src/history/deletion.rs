//! Deleting in two stages, as Greenhouse's own web app does: a conversation is first marked as
//! deleted, which can be undone, and erased a little later.

use std::time::Duration;

use client::ApiError;
use leptos::{html, prelude::*};
use protocol::{Session, SessionId};
use serde::de::IgnoredAny;
use serde_json::json;

use super::list::title;
use crate::{
    chats::Chats,
    focus,
    link::{Link, session_path},
    words,
};

const UNDO_FOR: Duration = Duration::from_secs(20);

#[derive(Clone, Copy)]
pub struct Deletion {
    link: Link,
    chats: Chats,
    /// With a number that tells this deletion from an earlier one of the same conversation.
    undoable: RwSignal<Option<(u32, Session)>>,
    deletions: StoredValue<u32>,
    pub(super) restored: Trigger,
}

impl Deletion {
    /// Finishes the deletions that the panel's closing or the station's failure interrupted.
    pub fn resume(link: Link, chats: Chats) -> Self {
        let deletion = Self {
            link,
            chats,
            undoable: RwSignal::new(None),
            deletions: StoredValue::new(0),
            restored: Trigger::new(),
        };
        for id in link.remembered().deleting() {
            link.tasks.spawn(async move {
                let _no_offer = lock_offer(&id).await;
                if link.remembered().deleting().contains(&id) {
                    deletion.erase(id).await;
                }
            });
        }
        deletion
    }

    pub(super) async fn delete(self, session: Session) -> Result<(), ApiError> {
        let link = self.link;
        self.mark(&session.id, "deleted").await?;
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
        link.remembered().set_deleting(&id, true);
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
                self.erase(session.id).await;
            }
        });
    }

    pub(super) fn offer(self, problem: RwSignal<Option<String>>) -> impl IntoView {
        let undo = move |_| {
            let Some((_, session)) = self.undoable.write().take() else {
                return;
            };
            self.link.remembered().set_deleting(&session.id, false);
            self.link.tasks.spawn(async move {
                match self.mark(&session.id, "active").await {
                    Ok(_) => self.restored.notify(),
                    Err(error) => {
                        problem.try_set(Some(self.link.explain(&error)));
                        self.erase_later(session);
                    }
                }
            });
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

    async fn mark(self, id: &SessionId, status: &str) -> Result<IgnoredAny, ApiError> {
        self.link
            .api()
            .patch(&session_path(id), &json!({"status": status}))
            .await
    }

    async fn erase(self, id: SessionId) {
        let remembered = self.link.remembered();
        remembered.set_draft(Some(&id), "");
        let erased = self
            .link
            .api()
            .delete::<IgnoredAny>(&session_path(&id))
            .await;
        if matches!(erased, Ok(_) | Err(ApiError::NotFound)) {
            remembered.set_deleting(&id, false);
        }
    }
}

/// Held while a panel offers to undo, so that the panel of another window does not erase meanwhile.
async fn lock_offer(id: &SessionId) -> Option<chrome::locks::Lock> {
    chrome::locks::acquire(&format!("deleting/{}", id.as_str()))
        .await
        .ok()
}
