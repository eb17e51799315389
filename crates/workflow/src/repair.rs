//! Mends a workflow with what the agent did to finish one of its runs.

use serde_json::{Value, json};

use crate::{
    Draft, Input, Recording, Step, Workflow,
    draft::{Entry, entries, name_referenced},
    record::input_name,
    reference,
    stand_in::StandIns,
    target::{self, Target},
};

/// A run that stopped, and that the agent was asked to finish.
#[derive(Debug, Clone, PartialEq)]
pub struct HandedOver {
    pub workflow: Workflow,
    pub inputs: Value,
    /// How many steps were done.
    pub done: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Repair {
    pub mended: Workflow,
    /// The steps of both, in order.
    pub changes: Vec<(Change, Step)>,
    pub new_inputs: Vec<Input>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Kept,
    Added,
    Removed,
}

impl HandedOver {
    /// The steps that were done, and then the agent's. `None` if that is what the workflow says already.
    pub fn repair(&self, finish: &Recording) -> Option<Repair> {
        let old = Draft::of(&self.workflow);
        let (done, left) = old.steps.split_at_checked(self.done)?;
        let mut draft = Draft {
            steps: done.to_vec(),
            ..old.clone()
        };
        let mut agents = self.in_own_terms(finish, &mut draft)?;
        keep_first_entries(&mut draft, &mut agents);
        keep_secret_entries(&old, left, &mut agents);
        let mut changes = Vec::from_iter(old.steps[..self.done].iter().map(|it| {
            let is_kept = draft.steps.contains(it);
            (
                if is_kept {
                    Change::Kept
                } else {
                    Change::Removed
                },
                it.clone(),
            )
        }));
        let altered = draft.steps.iter().filter(|it| !done.contains(it));
        changes.extend(altered.map(|it| (Change::Added, it.clone())));
        let rest = compare(left, agents.steps);
        let kept = rest.iter().filter(|(change, _)| *change != Change::Removed);
        draft.steps.extend(kept.map(|(_, step)| step.clone()));
        changes.extend(rest);
        draft.drop_unused_inputs();
        let is_new = |input: &&Input| old.inputs.iter().all(|it| it.name != input.name);
        let repair = Repair {
            mended: draft.build().ok()?,
            new_inputs: draft.inputs.iter().filter(is_new).cloned().collect(),
            changes,
        };
        Some(repair).filter(|it| it.changes.iter().any(|(change, _)| *change != Change::Kept))
    }

    /// The agent's steps with the workflow's inputs in place of this run's values. What else the agent
    /// entered becomes an input of `draft`, unless the workflow had it as a fixed text.
    fn in_own_terms(&self, finish: &Recording, draft: &mut Draft) -> Option<Draft> {
        let recorded = finish.workflow("mend", |_| true).ok()?;
        let mut steps = recorded.steps().to_vec();
        name_referenced(&mut steps, &format!("mend_{}", self.workflow.steps().len()));
        let mut agents = Draft {
            steps,
            ..Draft::default()
        };
        let (own, theirs) = (entries(self.workflow.steps()), entries(&agents.steps));
        let values = recorded.inputs().iter().map(|input| {
            let entry = theirs.iter().find(|it| it.value == input.reference());
            let is_there = |it: &&Entry| entry.is_some_and(|entry| it.has_same_label(entry));
            // Two fields may well have had one value, so that of the same field comes first.
            let mut earlier = own.iter().filter(is_there).chain(&own);
            let same = earlier.find(|it| match &input.default {
                Some(value) => self.value_of(&it.value).as_ref() == Some(value),
                None => is_there(it) && !reference::inputs_in(&it.value).is_empty(),
            });
            let value = same.map(|it| it.value.clone()).unwrap_or_else(|| {
                let name = input_name(input.label(), |name| {
                    draft.inputs.iter().any(|it| it.name == name)
                });
                let new = Input {
                    name,
                    ..input.clone()
                };
                let reference = new.reference().into();
                draft.inputs.push(new);
                reference
            });
            (input.reference(), value)
        });
        let values: Vec<_> = values.collect();
        let back = StandIns::before(&self.workflow, usize::MAX, &self.inputs).reversed();
        for step in &mut agents.steps {
            rewrite(&mut step.input, &values, &back);
        }
        Some(agents)
    }

    /// What a step's value came to in this run, as text.
    fn value_of(&self, template: &Value) -> Option<Value> {
        let lookup = |found: &reference::Reference| {
            let mut inputs = self.workflow.inputs().iter();
            let input = inputs.find(|it| *found == reference::Reference::Input(&it.name));
            Ok(input.and_then(|it| self.inputs.get(&it.name).or(it.default.as_ref()).cloned()))
        };
        let value = reference::substitute(template, &lookup).ok()?;
        Some(reference::written(&value).into())
    }
}

/// Puts values in the place of references, and the recorded words in the place of this run's in targets.
fn rewrite(input: &mut Value, values: &[(String, Value)], back: &StandIns) {
    if let Some((_, value)) = values.iter().find(|(reference, _)| input == reference) {
        return input.clone_from(value);
    }
    let target = serde_json::from_value::<Target>(input.clone()).ok();
    match (target, input) {
        (Some(target), input) => {
            if let Some(restated) = back.restate(&target) {
                *input = json!(Target {
                    unique: target.unique,
                    ..restated.target
                });
            }
        }
        (_, Value::Array(items)) => items.iter_mut().for_each(|it| rewrite(it, values, back)),
        (_, Value::Object(fields)) => fields.values_mut().for_each(|it| rewrite(it, values, back)),
        _ => {}
    }
}

/// A field of the form in hand is filled in once. Where the agent corrected an input, the fault was the
/// run's; where it corrected a fixed text, the workflow's.
fn keep_first_entries(draft: &mut Draft, agents: &mut Draft) {
    let begun = draft
        .steps
        .iter()
        .rposition(Step::sends)
        .map_or(0, |at| at + 1);
    let sent = agents
        .steps
        .iter()
        .position(Step::sends)
        .unwrap_or(usize::MAX);
    for again in entries(&agents.steps)
        .iter()
        .rev()
        .filter(|it| it.step < sent)
    {
        let mut own = entries(&draft.steps).into_iter();
        match own.find(|it| it.step >= begun && it.has_same_control(again)) {
            Some(first)
                if first.value == again.value || !reference::all_in(&first.value).is_empty() =>
            {
                agents.remove_entry(again);
            }
            Some(first) => draft.remove_entry(&first),
            None => {}
        }
    }
}

/// The agent is not told the secrets, so the user will have entered them by hand.
fn keep_secret_entries(old: &Draft, left: &[Step], agents: &mut Draft) {
    for entry in entries(left) {
        let is_secret =
            |it: &Input| it.secret && entry.value == it.reference() && !agents.uses(&it.name);
        if old.inputs.iter().any(is_secret) {
            let mut step = left[entry.step].clone();
            if let Some(at) = entry.field {
                step.input["fields"] = json!([step.input["fields"][at]]);
            }
            // It goes before as many sendings as came after it.
            let later = left[entry.step..].iter().filter(|it| it.sends()).count();
            let mut sendings = (0..agents.steps.len())
                .rev()
                .filter(|at| agents.steps[*at].sends());
            let at = later
                .checked_sub(1)
                .map_or(agents.steps.len(), |nth| sendings.nth(nth).unwrap_or(0));
            agents.steps.insert(at, step);
        }
    }
}

/// Where the agent did what a step says, that step stays as it is written. So does one that the agent
/// has no need to repeat and a recording does not keep, such as reading the page.
fn compare(mut left: &[Step], agents: Vec<Step>) -> Vec<(Change, Step)> {
    let (mut changes, mut added) = (Vec::new(), Vec::new());
    let passed_over = |step: &Step| {
        let is_reading = step.capability == actions::Action::ReadPage.name();
        (
            if is_reading {
                Change::Kept
            } else {
                Change::Removed
            },
            step.clone(),
        )
    };
    for step in agents {
        match left
            .iter()
            .position(|it| step.id.is_none() && is_alike(it, &step))
        {
            Some(at) => {
                changes.extend(left[..at].iter().map(passed_over).chain(added.drain(..)));
                changes.push((Change::Kept, left[at].clone()));
                left = &left[at + 1..];
            }
            None => added.push((Change::Added, step)),
        }
    }
    let (kept, removed): (Vec<_>, Vec<_>) = left
        .iter()
        .map(passed_over)
        .partition(|it| it.0 == Change::Kept);
    changes.extend(removed.into_iter().chain(added).chain(kept));
    changes
}

fn is_alike(own: &Step, agents: &Step) -> bool {
    own.capability == agents.capability && says_the_same(&own.input, &agents.input)
}

fn says_the_same(own: &Value, agents: &Value) -> bool {
    match (own, agents) {
        (Value::Object(fields), Value::Object(others)) if fields.contains_key("role") => {
            let mut found = agents.clone();
            // With no context, it is found in any.
            found["context"] =
                (fields.get("context").and(others.get("context")).cloned()).unwrap_or_default();
            target::is_same(own, &found)
        }
        (Value::Object(fields), Value::Object(others)) => {
            let is_aside = |name: &str| {
                name == target::DESPITE_ERRORS || name == target::SITE && !fields.contains_key(name)
            };
            let mut names = fields.keys().chain(others.keys());
            names.all(|name| is_aside(name) || says_the_same(&own[name], &agents[name]))
        }
        (Value::Array(items), Value::Array(others)) => {
            items.len() == others.len()
                && items.iter().zip(others).all(|(a, b)| says_the_same(a, b))
        }
        _ => own == agents,
    }
}
