//! What the model reads besides the results of the session's own calls. The gate is told of all of
//! it, so that none leaves for another site without a card.

use actions::{Host, Provenance, Source};
use serde_json::json;

use crate::{
    answer::{Answer, Step, StepState},
    context::Item,
};

/// Something that goes along with a question.
pub fn note_item(item: &Item, known: &mut Provenance) {
    match item {
        Item::CurrentTab(page) => known.saw_page(&page.url, &page.title),
        Item::PageText {
            page,
            text,
            by_site,
        } if !by_site.is_empty() => {
            known.saw_page(&page.url, &page.title);
            known.saw_links_in(text);
            for (host, stretch) in by_site {
                known.saw_text(host, stretch);
            }
        }
        Item::Selection { page, text } | Item::PageText { page, text, .. } => {
            let text = format!("{}\n{text}", page.title);
            match Host::of_url(&page.url) {
                Some(_) => known.saw_page(&page.url, &text),
                None => known.saw_file(&text),
            }
        }
        Item::File { text, .. } => known.saw_file(text),
        Item::UploadOnly(file) => known.saw_file(&file.name),
        // The session notes an outline as it makes it.
        Item::Outline { .. } | Item::Document { .. } | Item::ExactMessage(_) => {}
    }
}

/// An answer from before the conversation was opened here.
pub fn note_stored(answer: &Answer, known: &mut Provenance) {
    // It may quote a page that was attached to its question, which no station stores.
    known.learnt(Source::Earlier, &answer.text);
    answer.steps.iter().for_each(|step| note_step(step, known));
}

/// A step that did not pass through this session.
pub fn note_step(step: &Step, known: &mut Provenance) {
    let source = step.action().map_or(Source::Private, |_| Source::Earlier);
    match &step.state {
        StepState::Done(output) => known.saw_result(&source, &step.input, output),
        StepState::Failed(error) | StepState::Uncertain(Some(error)) => {
            known.saw_result(&source, &step.input, &json!(error))
        }
        StepState::Running | StepState::Abandoned | StepState::Uncertain(None) => {}
    }
}

#[cfg(test)]
mod tests {
    use actions::{Gate, Operation, Preferences, Ruling, Signal};

    use super::*;
    use crate::context::Page;

    const SECRET: &str = "ZX-48151623";

    fn signals_after(note: impl FnOnce(&mut Provenance)) -> Vec<Signal> {
        let mut gate = Gate::default();
        note(&mut gate.provenance);
        match gate.rule(
            Operation::OpenTab {
                url: format!("https://other.example/?q={SECRET}"),
            },
            &Preferences::default(),
        ) {
            Ruling::Ask(pending) => pending.card().signals.clone(),
            Ruling::Run(_) => Vec::new(),
        }
    }

    #[test]
    fn a_selection_is_its_sites_and_a_file_is_private() {
        let page = Page {
            url: "https://mail.example/".into(),
            title: String::new(),
        };
        let selection = Item::Selection {
            page,
            text: SECRET.into(),
        };
        let from = "mail.example".parse().unwrap();
        assert_eq!(
            signals_after(|known| note_item(&selection, known)),
            [Signal::CarriedText { from }]
        );
        let file = Item::File {
            name: "a.txt".into(),
            original: None,
            text: SECRET.into(),
        };
        assert_eq!(
            signals_after(|known| note_item(&file, known)),
            [Signal::PrivateText]
        );
    }

    #[test]
    fn a_stored_action_read_earlier_and_any_other_tool_read_something_private() {
        for (tool, signal) in [
            ("browser_read_page", Signal::EarlierText),
            ("knowledge_query", Signal::PrivateText),
        ] {
            let step = Step {
                id: "1".into(),
                tool: tool.into(),
                input: json!({}),
                state: StepState::Done(json!({"text": SECRET})),
            };
            let answer = Answer {
                steps: vec![step],
                ..Answer::default()
            };
            assert_eq!(signals_after(|known| note_stored(&answer, known)), [signal]);
        }
    }

    #[test]
    fn what_an_error_quoted_is_known_however_its_step_ended() {
        for ending in ["", guidance::MAY_HAVE_HAPPENED] {
            let step = Step {
                id: "1".into(),
                tool: "relay".into(),
                input: json!({}),
                state: StepState::of_output(
                    json!({"error": format!("Already run: {SECRET} {ending}")}),
                ),
            };
            assert_eq!(
                signals_after(|known| note_step(&step, known)),
                [Signal::PrivateText]
            );
        }
    }
}
