//! Tells the gate what the model knows besides the results of this panel's own actions, so that
//! none of it leaves for another site without a card.

use std::collections::HashMap;

use actions::{Provenance, Source};
use bridge::chat::{answer::StepState, context::Item, turn::Turn};
use leptos::prelude::*;
use serde_json::json;

use super::{Author, Body, Chat, Question};

/// For each answer on screen, by its key, which of its steps the gate has been told of.
#[derive(Clone, Copy, Default)]
pub struct Briefing(StoredValue<HashMap<u64, Vec<bool>>>);

impl Chat {
    pub(super) fn brief_on_question(self, question: &Question) {
        let agent = self.agent.get_value();
        let own_words = match question.author {
            Author::User => question.text.as_str(),
            Author::Other => "",
        };
        agent.begin_turn(question.tab, own_words);
        for item in &question.sent_along {
            match item {
                Item::CurrentTab(page) => agent.saw(&page.url, &page.title),
                Item::PageText {
                    page,
                    text,
                    by_site,
                } if !by_site.is_empty() => {
                    agent.saw(&page.url, &page.title);
                    agent.note(|known| {
                        known.saw_links_in(text);
                        for (host, stretch) in by_site {
                            known.saw_text(host, stretch);
                        }
                    });
                }
                Item::Selection { page, text } | Item::PageText { page, text, .. } => {
                    let text = format!("{}\n{text}", page.title);
                    match actions::Host::of_url(&page.url) {
                        Some(_) => agent.saw(&page.url, &text),
                        None => agent.note(|known| known.saw_file(&text)),
                    }
                }
                Item::File { text, .. } => agent.note(|known| known.saw_file(text)),
                // The agent notes an outline as it makes it.
                Item::Outline { .. } | Item::Document { .. } | Item::ExactMessage(_) => {}
            }
        }
    }

    /// This waits for an action, so that opening a long conversation costs nothing.
    pub(super) fn brief_on_answers(self) {
        let mut told = self.briefing.0.write_value();
        self.agent.get_value().note(|known| {
            for entry in self.entries.read_untracked().iter() {
                let Body::Answer(turn) = &entry.body else {
                    continue;
                };
                let turn = turn.read_untracked();
                // It may quote a page that was attached to its question, which no station stores.
                if turn.was_stored() && !told.contains_key(&entry.key) {
                    known.learnt(Source::Earlier, &turn.answer.text);
                }
                tell_steps(&turn, told.entry(entry.key).or_default(), known);
            }
        });
    }
}

fn tell_steps(turn: &Turn, told: &mut Vec<bool>, known: &mut Provenance) {
    told.resize(turn.answer.steps.len(), false);
    for (step, told) in turn.answer.steps.iter().zip(told).filter(|(_, it)| !**it) {
        let source = match actions::is_builtin(&step.tool) {
            true if turn.was_stored() => Source::Earlier,
            true => continue,
            false => Source::Private,
        };
        match &step.state {
            StepState::Done(output) => known.saw_result(&source, &step.input, output),
            StepState::Failed(error) => known.saw_result(&source, &step.input, &json!(error)),
            StepState::Running | StepState::Abandoned => continue,
        }
        *told = true;
    }
}
