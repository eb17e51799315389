//! Goes on from the last step of an answer that failed or ran out of steps.

use std::sync::Arc;

use conversation::context::Item;
use leptos::prelude::*;

use super::{
    entry::{Body, Question},
    rewind::{Redo, renew_context},
    state::Chat,
    turn::Job,
};
use crate::{attach::front::page_of, note::Note, words};

impl Chat {
    /// Answers the last question again, unless that would undo the record of steps that ran.
    pub fn retry(self) {
        let entries = self.entries.get_untracked();
        let has_acted = entries.iter().rev().find_map(|entry| match &entry.body {
            Body::Answer(turn) => Some(!turn.read_untracked().answer.steps.is_empty()),
            _ => None,
        });
        if has_acted == Some(true) {
            self.go_on()
        } else {
            self.redo(Redo::Regenerate)
        }
    }

    /// Asks the model to go on, in the tab that it was working in and with a new look at it
    /// unless the user has removed its chip.
    pub fn go_on(self) {
        let entries = self.entries.get_untracked();
        let last = entries.iter().rev().find_map(|entry| match &entry.body {
            Body::Question(question) => Some(Question::clone(question)),
            _ => None,
        });
        // Begun now, so that a second click finds the conversation busy.
        let Some(last) = last.filter(|_| self.begin()) else {
            return;
        };
        let mut question = Question {
            text: words::go_on().into(),
            resumes: last.resumes.or(Some(last.text)),
            context: last.context,
            sent_along: last.sent_along,
            labels: last.labels,
            ..Question::default()
        };
        self.tasks.spawn(async move {
            let lacking = renew_context(self, &mut question).await;
            let working_in = self.caller().tab();
            let open = page::tabs::open_tabs().await;
            if let Some(tab) = open.iter().find(|tab| Some(tab.id) == working_in) {
                question.tab = Some(tab.id);
                for item in &mut question.sent_along {
                    if let Item::CurrentTab(page) = item {
                        *page = page_of(tab);
                    }
                }
            }
            question.pictures = self.attachments.take_pictures();
            self.start(Job::Ask(Arc::new(question)));
            self.note.set(lacking.map(Note::Info));
        });
    }
}
