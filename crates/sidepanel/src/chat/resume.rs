//! Goes on from the last step of an answer that failed or ran out of steps.

use std::sync::Arc;

use conversation::context::Item;
use leptos::prelude::*;

use super::{
    entry::{Body, Question},
    rewind::Redo,
    state::Chat,
    turn::Job,
};
use crate::{attach::front::page_of, words};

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
    /// unless the user had removed its chip.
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
        let task = last.resumes.clone().unwrap_or(last.text);
        self.tasks.spawn(async move {
            let working_in = self.caller().tab();
            let open = page::tabs::open_tabs().await;
            let tab = match open.into_iter().find(|tab| Some(tab.id) == working_in) {
                Some(tab) => Some(tab),
                None => self.attachments.front.refresh_tab().await,
            };
            let mut sent_along = last.sent_along;
            for item in &mut sent_along {
                if let (Item::CurrentTab(page), Some(tab)) = (item, &tab) {
                    *page = page_of(tab);
                }
            }
            self.start(Job::Ask(Arc::new(Question {
                text: words::go_on().into(),
                resumes: Some(task),
                sent_along,
                tab: tab.map(|tab| tab.id),
                ..Question::default()
            })));
        });
    }
}
