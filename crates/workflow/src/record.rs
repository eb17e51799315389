//! A finished run, ready to be saved as a workflow.

use actions::{Action, Output, is_browser_action};
use serde_json::{Value, json};

use crate::{FormatError, Step, Workflow, command_of, recorder};

/// A call that succeeded: a `browser_*` action or a plugin's capability.
#[derive(Debug, Clone, PartialEq)]
pub struct Performed {
    pub capability: String,
    /// An action's is in the types of its schema.
    pub input: Value,
    pub output: Output,
}

/// A value that the run entered, which the workflow can ask for instead of repeating.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entered {
    pub label: String,
    /// `None` for a secret, which is always asked for.
    pub value: Option<String>,
    /// The position of the step that takes it, and a JSON pointer into that step's input.
    pub(crate) step: usize,
    pub(crate) pointer: String,
}

/// A run that is ready to be saved. It holds no secret.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Recording {
    pub(crate) steps: Vec<Step>,
    pub(crate) entered: Vec<Entered>,
    /// The host of the first page that it acted on, which tells the user where to run it.
    pub(crate) site: Option<String>,
    /// The address of the page that it began on, where that is known.
    pub(crate) start: Option<String>,
}

const MAX_SUGGESTED: usize = 30;

impl Recording {
    /// `None` when the run did nothing that could be done again.
    pub fn of(calls: &[Performed]) -> Option<Self> {
        let recording = recorder::record(calls);
        // A scroll, a wait and the like prepare for another step, and are not worth saving alone.
        let acts = |step: &Step| Action::named(&step.capability).is_none_or(Action::is_write);
        recording.steps.iter().any(acts).then_some(recording)
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn entered(&self) -> &[Entered] {
        &self.entered
    }

    /// After the control or the capability that the run ended with.
    pub fn suggested_name(&self) -> String {
        let names = self.steps.iter().rev().filter_map(|step| {
            let own = (!is_browser_action(&step.capability)).then_some(&*step.capability);
            own.or(step.input["target"]["name"].as_str())
        });
        let is_fit = |name: &String| (1..=MAX_SUGGESTED).contains(&name.chars().count());
        names
            .map(command_of)
            .find(is_fit)
            .unwrap_or_else(|| "workflow".into())
    }

    /// The workflow, with an input for each secret and for each entered value that `is_asked`.
    pub fn workflow(
        &self,
        name: &str,
        is_asked: impl Fn(usize) -> bool,
    ) -> Result<Workflow, FormatError> {
        let mut file = json!({
            "name": name, "description": self.site, "start": self.start, "inputs": {}, "steps": self.steps,
        });
        for (at, entered) in self.entered.iter().enumerate() {
            let mut input = json!({ "description": entered.label });
            match &entered.value {
                None => input["secret"] = true.into(),
                Some(value) if is_asked(at) => input["default"] = json!(value),
                Some(_) => continue,
            }
            let name = input_name(&entered.label, |name| file["inputs"].get(name).is_some());
            let step = &mut file["steps"][entered.step];
            if let Some(place) = step["input"].pointer_mut(&entered.pointer) {
                *place = format!("{{{{inputs.{name}}}}}").into();
            }
            file["inputs"][name] = input;
        }
        Workflow::parse(&file)
    }
}

/// Several model servers take only ASCII in the name of a parameter.
pub(crate) fn input_name(label: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let ascii = label.replace(|c: char| !c.is_ascii(), " ");
    let mut stem = command_of(&ascii).replace('-', "_");
    stem.truncate(40);
    if stem.is_empty() {
        stem.push_str("value");
    }
    let numbered = (2..).map(|n| format!("{stem}_{n}"));
    let mut names = std::iter::once(stem.clone()).chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
