//! Keeps the new text and images of a question that was edited and sent, until it has an answer. The
//! station has them no sooner.

use leptos::prelude::*;

use super::{entry::Body, state::Chat};
use crate::{
    attach::{
        picture::Picture,
        shelf::{Chips, Shelf},
    },
    note::Note,
    words,
};

impl Chat {
    pub(super) fn keep_edit(self, key: u64, text: &str) {
        let position = self.questions().iter().position(|it| it.0 == key);
        self.set_kept_edit(position.map(|at| (at, text)));
        self.keep_pictures(self.attachments.pictures.get_untracked());
    }

    pub fn close_editor(self) {
        self.editing.set(None);
        self.set_kept_edit(None);
    }

    /// After a turn. An edit that failed is in its box again, and stays kept; its images are a draft's again.
    pub(super) fn settle_edit(self) {
        self.edit_shelf().inspect(Shelf::clear);
        if self.editing.read_untracked().is_none() {
            self.set_kept_edit(None);
        }
    }

    /// For a conversation in which no turn runs: opens the editor on an edit that the station does not have.
    pub fn bring_back_edit(self) {
        let kept = self.kept_edit();
        let Some((position, text)) = kept.filter(|_| self.editing.read_untracked().is_none())
        else {
            return;
        };
        match self.questions().get(position) {
            Some((key, stored)) if stored.trim() != text.trim() => {
                self.editing.set(Some((*key, text)));
                self.note
                    .set(Some(Note::Info(words::edit_unanswered().into())));
                self.bring_back_pictures();
            }
            _ => self.set_kept_edit(None),
        }
    }

    /// Undoes [`Self::bring_back_edit`]. A panel that reopens at once sees the worker's turn only later.
    pub(super) fn put_edit_away(self) {
        if self.kept_edit().is_some() && self.editing.write().take().is_some() {
            self.note.set(None);
            if self.attachments.has_pictures() {
                self.keep_pictures(self.attachments.take_pictures());
            }
        }
    }

    fn keep_pictures(self, pictures: Vec<Picture>) {
        let chips = Chips {
            pictures,
            ..Chips::default()
        };
        if let Some(shelf) = self.edit_shelf() {
            shelf.hold(&chips);
            shelf.keep(Some(&chips));
        }
    }

    fn bring_back_pictures(self) {
        let Some(shelf) = self.edit_shelf().filter(|it| !it.is_empty()) else {
            return;
        };
        *self.attachments.reading.write() += 1;
        self.tasks.spawn(async move {
            let (names, chips) = (shelf.names(), shelf.fetch().await);
            if self.editing.read_untracked().is_some() {
                match chips {
                    Some(chips) => self.attachments.give_back(&chips.pictures, &[]),
                    None => (self.note).set(Some(Note::Error(words::attachments_lost(&names)))),
                }
                shelf.clear();
            }
            *self.attachments.reading.write() -= 1;
        });
    }

    fn kept_edit(self) -> Option<(usize, String)> {
        self.link.remembered().edit(&self.link.session_id()?)
    }

    fn set_kept_edit(self, edit: Option<(usize, &str)>) {
        if let Some(id) = self.link.session_id() {
            self.link.remembered().set_edit(&id, edit);
        }
        self.edit_shelf().inspect(Shelf::clear);
    }

    fn edit_shelf(self) -> Option<Shelf> {
        let session = self.link.session_id()?;
        Some(Shelf::of_edit(&self.link.remembered(), &session))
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
