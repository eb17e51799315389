//! The rules of a run that has no model to look at its results.

use actions::Output;
use serde_json::{Map, Value, json};

use crate::{Input, Kind, Report, Workflow, command_of};

/// Splits `/name rest` into the command and the rest.
pub fn command_in(message: &str) -> Option<(String, &str)> {
    let line = message.trim().strip_prefix('/')?;
    let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let is_word = !command.is_empty() && !command.contains('/');
    is_word.then(|| (command_of(command), rest.trim()))
}

/// What an input's field holds at first.
pub fn first_text(input: &Input) -> String {
    match &input.default {
        Some(Value::String(text)) => text.clone(),
        Some(other) => other.to_string(),
        None if input.kind == Kind::Boolean => false.to_string(),
        None => String::new(),
    }
}

/// The inputs that a filled form gives. A text that the user cleared stays empty, rather than
/// going back to its default.
pub fn given(inputs: &[Input], texts: Vec<String>) -> Value {
    let is_given = |(input, text): &(&Input, String)| {
        !text.is_empty() || input.kind == Kind::String && input.default.is_some()
    };
    let filled = inputs.iter().zip(texts).filter(is_given);
    let fields: Map<_, _> = filled
        .map(|(input, text)| (input.name.clone(), text.into()))
        .collect();
    fields.into()
}

/// What an action's result reports as undone. A model would read that and adapt; a replay stops.
pub fn shortfall(output: &Output) -> Option<String> {
    (*output == Output::Appeared { appeared: false })
        .then(|| "The text that it waited for did not appear.".into())
}

/// What the agent needs to finish a run that failed, without the secrets that the run was given.
pub fn hand_over(workflow: &Workflow, given: &Value, report: &Report) -> Option<String> {
    let (mut failure, mut inputs) = (report.error()?, Map::new());
    for input in workflow.inputs() {
        let mut value = given.get(&input.name).or(input.default.as_ref()).cloned();
        if input.secret {
            if let Some(secret) = value.as_ref().and_then(Value::as_str) {
                failure = failure.replace(secret, "(secret)");
            }
            value = Some("(secret: ask the user to enter it)".into());
        }
        inputs.extend(value.map(|value| (input.name.clone(), value)));
    }
    let left = workflow.steps().get(report.done.len()..);
    Some(json!({ "failure": failure, "inputs": inputs, "steps_left": left }).to_string())
}
