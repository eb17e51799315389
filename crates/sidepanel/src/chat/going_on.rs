//! A conversation whose task goes on out of sight: behind another chat, or in the worker.

use std::pin::pin;

use client::ApiError;
use conversation::{
    away::{AwayTask, HandOver, TaskState},
    outbox::{Event, Phase},
    turn::{Ending, Turn},
};
use futures::future::{Either, select};
use leptos::prelude::*;
use session::CallerId;

use super::{entry::Body, state::Chat, stream};
use crate::{note::Note, stored};

impl Chat {
    pub fn set_shown(self, is_shown: bool) {
        self.link.is_shown.set(is_shown);
        self.caller().set_watched(is_shown);
    }

    /// A question that the station does not have yet goes back to its draft instead.
    pub fn can_go_on(self) -> bool {
        let is_unsent = self.link.session_id().is_none()
            && self.outbox.read_untracked().undelivered().next().is_some();
        self.phase.get_untracked() == Phase::Running
            && self.stop.read_value().is_some()
            && !is_unsent
            && self.followed.get_value().is_none()
    }

    /// Whether a card is for this conversation, here or in the worker.
    pub fn is_asking(self, caller: CallerId) -> bool {
        caller == self.id || Some(caller) == self.followed.get_value()
    }

    pub fn task_state(self) -> TaskState {
        match (self.phase.get(), self.has_succeeded.get_value()) {
            (Phase::Running, _) => TaskState::Running,
            (_, true) => TaskState::Done,
            (_, false) => TaskState::Unfinished,
        }
    }

    /// For a panel that is closing. `None` unless a turn is under way that can outlast it.
    pub fn hand_over(self) -> Option<HandOver> {
        let pending = self.pending.read_value().upgrade()?;
        let (seen, open) = pending.for_hand_over()?;
        Some(HandOver {
            station: self.link.station(),
            session: self.link.session_id()?,
            title: self.title(),
            caller: self.caller().pack(),
            seen,
            open,
            replacement: pending.replacement.clone(),
        })
    }

    /// Shows the turn that the worker is running for this conversation.
    pub fn follow(self, task: AwayTask, is_at_card: impl Fn() -> bool + 'static) {
        let Some(session) = self.link.session_id().filter(|_| self.begin()) else {
            return;
        };
        self.followed.set_value(Some(task.caller));
        let is_replacing = task.replacement.is_some();
        if is_replacing {
            self.put_edit_away();
        }
        let (stopped, api) = (self.stoppable(), self.link.api());
        self.tasks.spawn(async move {
            let turn = ArcRwSignal::new(Turn::default());
            let mut unreplaced = None;
            let watch = async {
                let _counted = api.admit_watcher().await?;
                // In this order, a turn that ends in between is in the one or the other.
                let chunks = match self.link.unless_frozen(api.attach_to_turn(&session)).await {
                    Err(ApiError::NotFound) => None,
                    attached => Some(attached?),
                };
                let mut messages = stored::whole(self.link, &session).await?.detail.messages;
                if let (Some(new), Some(_)) = (task.replacement, &chunks)
                    && let Some(at) = messages.iter().position(|it| it.id == new.of)
                {
                    unreplaced = Some(messages.clone());
                    messages.truncate(at + 1);
                    messages[at].content = new.question.content;
                    messages[at].images = new.question.images;
                }
                let mut bodies = Body::all_of(messages);
                if chunks.is_some() {
                    bodies.pop_if(|last| matches!(last, Body::Answer(_)));
                    bodies.push(Body::Answer(turn.clone()));
                }
                self.show_stored(bodies);
                Ok(match chunks {
                    Some(chunks) => stream::watch(self, chunks, &turn).await,
                    None => Ending::Finished,
                })
            };
            let ending = match select(stopped, pin!(watch)).await {
                Either::Left(_) => {
                    if !is_at_card() {
                        turn.write_untracked().doubt_running_write();
                    }
                    api.cancel_turn(&session).await.map(|_| Ending::Stopped)
                }
                Either::Right((ending, _)) => ending,
            };
            let ending = ending.unwrap_or_else(|error| {
                self.note.set(Some(Note::Error(self.link.explain(&error))));
                Ending::Cut
            });
            let answered = TaskState::after(&ending) == TaskState::Done;
            turn.write().end(ending);
            if is_replacing && !turn.read_untracked().answer.can_replace_another() {
                // At once, or the edit on screen would pass for one that the station has stored.
                if let Some(messages) = unreplaced {
                    self.show_stored(Body::all_of(messages));
                }
                self.may_be_behind.set(true);
            }
            self.followed.set_value(None);
            self.update(Event::Ended { answered });
        });
    }
}
