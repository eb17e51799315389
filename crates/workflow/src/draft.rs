//! A workflow that is being changed, and need not be valid meanwhile.

use serde_json::{Map, Value, json};

use crate::{FormatError, Input, Step, Workflow, reference, target};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Draft {
    pub name: String,
    pub description: String,
    pub start: String,
    pub inputs: Vec<Input>,
    /// They refer to each other by id, so that any can be moved or removed.
    pub steps: Vec<Step>,
}

impl Draft {
    pub fn of(workflow: &Workflow) -> Self {
        let mut steps = workflow.steps().to_vec();
        // Its description, which may now change, was all that said where an early recording runs.
        for (at, step) in steps.iter_mut().enumerate() {
            if let (Some(site), Some(input)) = (workflow.site_of(at), step.input.as_object_mut()) {
                input.insert(target::SITE.into(), json!(site));
            }
        }
        name_referenced(&mut steps, "step");
        Self {
            name: workflow.name().to_owned(),
            description: workflow.description().to_owned(),
            start: workflow.start_page().unwrap_or_default().to_owned(),
            inputs: workflow.inputs().to_vec(),
            steps,
        }
    }

    pub fn build(&self) -> Result<Workflow, FormatError> {
        let declared = |input: &Input| (input.name.clone(), input.declaration());
        Workflow::parse(&json!({
            "name": self.name,
            "description": self.description,
            "start": self.start,
            "inputs": Map::from_iter(self.inputs.iter().map(declared)),
            "steps": self.steps,
        }))
    }

    /// Whether any step takes this input.
    pub fn uses(&self, input: &str) -> bool {
        (self.steps.iter()).any(|step| reference::inputs_in(&step.input).contains(&input))
    }

    pub fn drop_unused_inputs(&mut self) {
        let mut inputs = std::mem::take(&mut self.inputs);
        inputs.retain(|input| self.uses(&input.name));
        self.inputs = inputs;
    }

    /// Takes a value out of its step, and the step too if it has no other.
    pub(crate) fn remove_entry(&mut self, entry: &Entry) {
        match (&mut self.steps[entry.step].input["fields"], entry.field) {
            (Value::Array(fields), Some(at)) if fields.len() > 1 => _ = fields.remove(at),
            _ => _ = self.steps.remove(entry.step),
        }
    }
}

/// A value that a step gives to a control.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Entry {
    pub step: usize,
    /// Its place in a form's `fields`.
    pub field: Option<usize>,
    pub target: Value,
    pub value: Value,
}

pub(crate) fn entries(steps: &[Step]) -> Vec<Entry> {
    let mut all = Vec::new();
    for (step, Step { input, .. }) in steps.iter().enumerate() {
        let fields = input["fields"].as_array().into_iter().flatten().zip(0..);
        let fields = fields.map(|(it, at)| (Some(at), it, &it["value"]));
        let own = [&input["text"], &input["options"][0]].map(|value| (None, input, value));
        for (field, holder, value) in fields.chain(own) {
            if holder["target"].is_object() && !value.is_null() {
                all.push(Entry {
                    step,
                    field,
                    target: holder["target"].clone(),
                    value: value.clone(),
                });
            }
        }
    }
    all
}

impl Entry {
    pub fn has_same_label(&self, other: &Self) -> bool {
        self.target["name"] == other.target["name"]
    }

    pub fn has_same_control(&self, other: &Self) -> bool {
        target::is_same(&self.target, &other.target)
    }
}

/// Gives an id to each step that another refers to by its number.
pub(crate) fn name_referenced(steps: &mut [Step], stem: &str) {
    for at in 0..steps.len() {
        let is_free = |id: &String| steps.iter().all(|step| step.id.as_ref() != Some(id));
        let free = (at + 1..).map(|n| format!("{stem}_{n}")).find(is_free);
        let id = steps[at].id.clone().or(free).unwrap_or_default();
        let (from, to) = (format!("steps.{}.", at + 1), format!("steps.{id}."));
        let mut is_referenced = false;
        for step in &mut steps[at + 1..] {
            is_referenced |= reference::rename(&mut step.input, &from, &to);
        }
        if is_referenced {
            steps[at].id = Some(id);
        }
    }
}
