//! Keeps the new text of a question that was edited and sent, until it has an answer. The station has it no sooner.

use leptos::prelude::*;

use super::{entry::Body, state::Chat};
use crate::{note::Note, words};

impl Chat {
    pub(super) fn keep_edit(self, key: u64, text: &str) {
        let position = self.questions().iter().position(|it| it.0 == key);
        self.set_kept_edit(position.map(|at| (at, text)));
    }

    pub fn close_editor(self) {
        self.editing.set(None);
        self.set_kept_edit(None);
    }

    /// After a turn. An edit that failed is in its box again, and stays kept.
    pub(super) fn settle_edit(self) {
        if self.editing.read_untracked().is_none() {
            self.set_kept_edit(None);
        }
    }

    /// For a conversation in which no turn runs: opens the editor on an edit that the station does not have.
    pub fn bring_back_edit(self) {
        let kept = (self.link.session_id()).and_then(|id| self.link.remembered().edit(&id));
        let Some((position, text)) = kept.filter(|_| self.editing.read_untracked().is_none())
        else {
            return;
        };
        match self.questions().get(position) {
            Some((key, stored)) if stored.trim() != text.trim() => {
                self.editing.set(Some((*key, text)));
                self.note
                    .set(Some(Note::Info(words::edit_unanswered().into())));
            }
            _ => self.set_kept_edit(None),
        }
    }

    fn set_kept_edit(self, edit: Option<(usize, &str)>) {
        if let Some(id) = self.link.session_id() {
            self.link.remembered().set_edit(&id, edit);
        }
    }

    /// The key and the text of each.
    fn questions(self) -> Vec<(u64, String)> {
        let entries = self.entries.read_untracked();
        let questions = entries.iter().filter_map(|entry| match &entry.body {
            Body::Question(question) => Some((entry.key, question.text.clone())),
            Body::Answer(_) | Body::Workflow(_) => None,
        });
        questions.collect()
    }
}
