//! The calls of an answer that a workflow can repeat. They are told by their inputs and results
//! alone, so that a stored answer can be saved as well as a new one.

use actions::{ACTIONS, Class};
use guidance::result::RESOLVED;
use serde_json::{Value, json};
use workflow::{Performed, Recording, Report, is_browser_action};

use crate::{
    chat::answer::{Answer, Step},
    lending::arguments_of,
};

/// The result of a capability, for the model. It has the plugin's own name for what was run.
pub fn capability_output(capability: &str, content: String) -> Value {
    json!({ "capability": capability, "content": content })
}

/// The result of a workflow, for the model.
pub fn workflow_output(report: &Report) -> Result<Value, String> {
    if report.failure.is_some() {
        return Err(report.to_string());
    }
    let steps = report.done.iter();
    let steps = steps.map(|step| capability_output(&step.capability, step.content.clone()));
    Ok(json!({ "workflow": report.workflow, "steps": steps.collect::<Value>() }))
}

/// Cheap enough to ask of every answer on screen.
pub fn is_recordable(answer: &Answer) -> bool {
    let acts = |step: &Step| {
        let writes = |class| matches!(class, Class::Write | Class::Navigate);
        let action = ACTIONS.iter().find(|action| action.name == step.tool);
        step.output().is_some_and(|output| {
            action.map_or(output["capability"].is_string(), |action| {
                writes(action.class)
            })
        })
    };
    // A workflow's result does not hold its steps' inputs, so a recording would have a hole.
    let ran_workflow = |step: &Step| step.output().is_some_and(|o| o["workflow"].is_string());
    answer.steps.iter().any(acts) && !answer.steps.iter().any(ran_workflow)
}

pub fn record(answer: &Answer) -> Option<Recording> {
    let first_look = Performed {
        capability: "browser_get_elements".into(),
        input: json!({}),
        output: answer.first_look.clone(),
    };
    let steps = answer.steps.iter().filter_map(performed);
    Recording::of(&[first_look].into_iter().chain(steps).collect::<Vec<_>>())
}

fn performed(step: &Step) -> Option<Performed> {
    let output = step.output()?;
    let (capability, input) = if is_browser_action(&step.tool) {
        (
            &*step.tool,
            actions::as_understood(&step.tool, &step.input, &output[RESOLVED])?,
        )
    } else {
        let capability = output["capability"].as_str()?;
        (capability, arguments_of(&step.tool, &step.input))
    };
    Some(Performed {
        capability: capability.to_owned(),
        input,
        output: output.clone(),
    })
}
