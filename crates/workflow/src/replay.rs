//! The rules of a run that has no model to look at its results.

use actions::{Action, Output};
use serde_json::{Map, Value, json};

use crate::{
    Input, Kind, Report, Step, Workflow, command_of, reference, stand_in::StandIns, target,
};

/// Splits `/name rest` into the command and the rest.
pub fn command_in(message: &str) -> Option<(String, &str)> {
    let line = message.trim().strip_prefix('/')?;
    let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let is_word = !command.is_empty() && !command.contains('/');
    is_word.then(|| (command_of(command), rest.trim()))
}

/// What an input's field holds at first.
pub fn first_text(input: &Input, given: &Value) -> String {
    match given.get(&input.name).or(input.default.as_ref()) {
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
pub fn shortfall(input: &Value, output: &Output) -> Option<String> {
    let state = match output {
        Output::Appeared { appeared: false } => {
            return Some("The text that it waited for did not appear.".into());
        }
        other => &other.outcome()?.state,
    };
    match (input[target::CHECKED].as_bool(), state.checked) {
        (Some(true), Some(false)) => Some("The page did not let it be ticked.".into()),
        (Some(false), Some(true)) => Some("The page did not let it be unticked.".into()),
        _ => None,
    }
}

impl Workflow {
    /// Whether the step at this position only found out the question that the next one accepts.
    /// Early releases saved both, and a page that asks no more would take both.
    pub fn is_rehearsal(&self, at: usize) -> bool {
        let Some([step, next]) = self.steps().get(at..at + 2) else {
            return false;
        };
        let mut accepting = next.input.as_object().cloned().unwrap_or_default();
        let accepts = accepting
            .remove("accept_dialog")
            .is_some_and(|it| it != "false");
        accepts && step.capability == next.capability && step.input == Value::from(accepting)
    }

    /// The same with the click at this position saying what its toggle must be.
    pub fn with_checked(&self, at: usize, checked: bool) -> Option<Self> {
        self.with(
            &format!("/steps/{at}/input"),
            target::CHECKED,
            checked.into(),
        )
    }

    /// The same with the step at this position naming its control's row. Where a value of `given`
    /// is in that row, later runs look for their own.
    pub fn with_row(&self, at: usize, row: &str, given: &Value) -> Option<Self> {
        let as_recorded = StandIns::before(self, at, given).reversed().text(row);
        let mut row = as_recorded.as_deref().unwrap_or(row).into();
        reference::escape(&mut row);
        self.with(&format!("/steps/{at}/input/target"), "context", row)
    }

    fn with(&self, holder: &str, field: &str, value: Value) -> Option<Self> {
        let mut file = self.to_value();
        (file.pointer_mut(holder)?.as_object_mut()?).insert(field.into(), value);
        Self::parse(&file).ok()
    }
}

/// The text without the secrets that a run was given.
pub fn without_secrets(workflow: &Workflow, given: &Value, text: &str) -> String {
    let secrets = workflow.inputs().iter().filter(|input| input.secret);
    let secrets = secrets.filter_map(|input| given.get(&input.name).map(reference::written));
    (secrets.filter(|it| !it.is_empty())).fold(text.to_owned(), |text, secret| {
        let quoted = json!(secret).to_string();
        let escaped = &quoted[1..quoted.len() - 1];
        text.replace(&secret, "(secret)")
            .replace(escaped, "(secret)")
    })
}

/// What the agent needs to finish a run that failed, without the secrets that the run was given.
pub fn hand_over(workflow: &Workflow, given: &Value, report: &Report) -> Option<String> {
    let hidden = |text: &str| without_secrets(workflow, given, text);
    let inputs = workflow.inputs().iter().filter_map(|input| {
        let value = match input.secret {
            true => "(secret: ask the user to enter it)".into(),
            false => given.get(&input.name).or(input.default.as_ref())?.clone(),
        };
        Some((input.name.clone(), value))
    });
    let done = workflow.steps().iter().zip(&report.done).map(|(step, done)| {
        let result = hidden(&lasting_result(step, &done.content));
        json!({ "step": done.number, "id": step.id, "capability": step.capability, "result": result })
    });
    let handed = json!({
        "failure": hidden(&report.error()?),
        "inputs": Map::from_iter(inputs),
        "steps_left": workflow.steps().get(report.done.len()..),
        "steps_done": Vec::from_iter(done),
    });
    Some(handed.to_string())
}

/// A result without the outline of a page that has since changed.
fn lasting_result(step: &Step, content: &str) -> String {
    let parse = |_| serde_json::from_str::<Map<String, Value>>(content).ok();
    match Action::named(&step.capability).and_then(parse) {
        Some(mut fields) => {
            fields.retain(|name, _| name != "elements" && name != "image");
            Value::from(fields).to_string()
        }
        None => content.to_owned(),
    }
}
