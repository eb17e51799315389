//! Goes on from the last step of an answer that failed or ran out of steps.

use std::sync::Arc;

use bridge::chat::{context::Item, resumption::Ran, turn::Ending};
use leptos::prelude::*;

use super::{Body, Chat, Phase, Question, Redo};
use crate::{attach::page_of, words};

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
        let Some(last) = last.filter(|_| self.phase.get_untracked() == Phase::Idle) else {
            return;
        };
        let task = last.resumes.clone().unwrap_or(last.text);
        // Taken now, so that a second click finds the conversation busy.
        self.phase.set(Phase::Running);
        self.tasks.spawn(async move {
            let working_in = self.agent.get_value().tab();
            let open = page::context::open_tabs().await;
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
            self.start(super::state::Job::Ask(Arc::new(Question {
                text: words::go_on().into(),
                resumes: Some(task),
                sent_along,
                tab: tab.map(|tab| tab.id),
                ..Question::default()
            })));
        });
    }

    /// The writes of the failed answers that the turn under way goes on from.
    pub(super) fn ran_before(self) -> Ran {
        let mut ran = Ran::default();
        let mut resumes = false;
        for entry in self.entries.read_untracked().iter().rev().skip(1) {
            match &entry.body {
                Body::Question(question) if question.resumes.is_some() => resumes = true,
                Body::Question(_) => break,
                Body::Answer(turn) => {
                    let turn = turn.read_untracked();
                    if resumes && turn.ending() != Some(&Ending::Unfinished) {
                        ran.note(&turn.answer, turn.was_stored(), |tool, input| {
                            self.lending.is_write(tool, input)
                        });
                    }
                }
                Body::Workflow(_) => {}
            }
        }
        ran
    }
}
