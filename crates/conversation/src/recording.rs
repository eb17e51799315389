//! The calls of an answer that a workflow can repeat. They are told by their inputs and results
//! alone, so that a stored answer can be saved as well as a new one.

use actions::{Action, Class, Output};
use guidance::result::RESOLVED;
use serde_json::json;
use session::lending::arguments_of;
use workflow::{Performed, Recording};

use crate::answer::{Answer, Step};

/// Cheap enough to ask of every answer on screen.
pub fn is_recordable(answer: &Answer) -> bool {
    let mut acts = false;
    for step in answer.steps.iter().filter(|step| step.output().is_some()) {
        acts |= match step.action() {
            Some(action) => matches!(
                action.class(),
                Class::Write | Class::Navigate | Class::Upload
            ),
            None => match step.typed_output() {
                // Its result does not hold its steps' inputs, so a recording would have a hole.
                Some(Output::Workflow(_)) => return false,
                Some(Output::Other(ran)) if ran["page_tool"].is_string() => return false,
                output => matches!(output, Some(Output::Capability(_))),
            },
        };
    }
    acts
}

pub fn record(answer: &Answer) -> Option<Recording> {
    let first_look = answer.first_look.clone().map(|look| Performed {
        capability: Action::GetElements.name().into(),
        input: json!({}),
        output: Output::Outline(look),
    });
    let steps = answer.steps.iter().filter_map(performed);
    Recording::of(&first_look.into_iter().chain(steps).collect::<Vec<_>>())
}

fn performed(step: &Step) -> Option<Performed> {
    let output = step.typed_output()?;
    let (capability, input) = match (step.action(), &output) {
        (Some(Action::Save), _) => return None,
        (Some(_), _) => (
            step.tool.clone(),
            actions::as_understood(&step.tool, &step.input, &step.output()?[RESOLVED])?,
        ),
        (None, Output::Capability(ran)) => (
            ran.capability.clone(),
            arguments_of(&step.tool, &step.input),
        ),
        (None, _) => return None,
    };
    Some(Performed {
        capability,
        input,
        output,
    })
}
