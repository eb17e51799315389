//! Rewrites a run's calls as steps that hold no index, no tab id and no secret.

use actions::{
    Action, Output,
    output::{ControlName, FieldOutcome, Outcome},
};
use serde_json::{Value, json};

use crate::{
    Entered, Performed, Recording, Step,
    listed::Listed,
    reference, secret,
    tabs::{self, Tabs},
    target::FIELDS,
};

const TOGGLES: [&str; 3] = ["checkbox", "radio", "switch"];

pub fn record(calls: &[Performed]) -> Recording {
    let mut recorder = Recorder {
        recording: Recording::default(),
        listed: Listed::default(),
        tabs: Tabs::default(),
        replay_tab: tabs::first(),
        secrets: Vec::new(),
    };
    for call in calls {
        recorder.add(call);
    }
    recorder.finish()
}

struct Recorder {
    recording: Recording,
    listed: Listed,
    tabs: Tabs,
    /// The tab that a replay will be in, after the steps so far.
    replay_tab: Value,
    secrets: Vec<String>,
}

impl Recorder {
    fn add(&mut self, call: &Performed) {
        match Action::named(&call.capability) {
            Some(action) => self.add_action(action, call),
            None => self.push(&call.capability, call.input.clone()),
        }
        self.listed.note(call);
    }

    fn add_action(&mut self, action: Action, call: &Performed) {
        let id = serde_json::from_value(call.input["tab_id"].clone()).ok();
        if let (Action::SwitchTab, Some(id), Output::Outline(page)) = (action, id, &call.output) {
            self.tabs.note_existing(id, &page.url, false);
        }
        let tab = self.tabs.named(id);
        match (action, &call.output) {
            (_, Output::Tabs(list)) => {
                for tab in &list.tabs {
                    self.tabs.note_existing(tab.tab_id, &tab.url, tab.active);
                }
            }
            (Action::SwitchTab, _) => self.tabs.switch(tab),
            (Action::CloseTab, _) => {
                self.tabs.close(&tab);
                if self.replay_tab == tab {
                    self.replay_tab = tabs::first();
                }
                self.push_as_written(action.name(), tab);
            }
            // No tab came of it.
            (Action::OpenTab, output) if !output.downloads().is_empty() => {
                self.push(action.name(), json!({ "url": call.input["url"] }));
            }
            (Action::OpenTab, output) => {
                self.push(action.name(), json!({ "url": call.input["url"] }));
                self.tabs.note_opened(output, self.recording.steps.len());
                self.replay_tab = self.tabs.named(None);
            }
            (Action::Navigate, _) => self.add_in_tab(action, call, tab),
            // These only inform a model, and a replay has none.
            (Action::Plan, _)
            | (
                _,
                Output::Text(_)
                | Output::Outline(_)
                | Output::Image(_)
                | Output::Appeared { appeared: false },
            ) => {}
            (_, output) => {
                self.add_in_tab(action, call, tab);
                self.tabs.note_opened(output, self.recording.steps.len());
            }
        }
    }

    fn add_in_tab(&mut self, action: Action, call: &Performed, tab: Value) {
        if self.replay_tab != tab {
            self.replay_tab = tab.clone();
            self.push_as_written(Action::SwitchTab.name(), tab);
        }
        let outcome = call.output.outcome().cloned().unwrap_or_default();
        self.recording.site = self
            .recording
            .site
            .take()
            .or(outcome.host.clone().map(String::from));
        if !outcome.filled_before.is_empty() {
            let given = |it: &FieldOutcome| json!({ "index": it.index, "value": it.state.value });
            let given = outcome.filled_before.iter().map(given).collect();
            let fields = self.form_fields(&given, &outcome.filled_before);
            self.push(Action::FillForm.name(), json!({ "fields": fields }));
        }
        let input = self.page_input(action, &call.input, &outcome);
        self.push(action.name(), input);
    }

    fn push(&mut self, capability: &str, mut input: Value) {
        reference::escape(&mut input);
        self.push_as_written(capability, input);
    }

    fn push_as_written(&mut self, capability: &str, input: Value) {
        self.recording.steps.push(Step {
            id: None,
            capability: capability.to_owned(),
            input,
        });
    }

    /// The call's input with targets in place of indices.
    fn page_input(&mut self, action: Action, given: &Value, outcome: &Outcome) -> Value {
        let mut fields = given.as_object().cloned().unwrap_or_default();
        fields.retain(|name, value| name != "tab_id" && !value.is_null());
        for ((field, parameter), described) in FIELDS
            .into_iter()
            .zip([&outcome.target, &outcome.to_target])
        {
            if let Some(index) = fields.shift_remove(parameter) {
                let target = self.listed.target(&index, described.as_ref());
                fields.extend(target.map(|target| (field.to_owned(), json!(target))));
            }
        }
        let mut input = Value::from(fields);
        let control = &outcome.target.clone().unwrap_or_default();
        match action {
            Action::Type => self.enter(control, &input["text"], "/text"),
            Action::Select => match input["options"].as_array().map(Vec::as_slice) {
                Some([only]) => self.enter(control, only, "/options/0"),
                _ => self.enter_if_secret(control, &input["options"], "/options"),
            },
            Action::PressKey if input["key"].as_str().is_some_and(|key| key.len() == 1) => {
                self.enter_if_secret(control, &input["key"], "/key");
            }
            Action::FillForm => {
                input["fields"] = self.form_fields(&given["fields"], &outcome.fields)
            }
            _ => {}
        }
        input
    }

    fn form_fields(&mut self, given: &Value, outcomes: &[FieldOutcome]) -> Value {
        let mut fields = Vec::new();
        for (field, outcome) in given.as_array().into_iter().flatten().zip(outcomes) {
            let (control, value) = (&outcome.target, &field["value"]);
            match self.listed.target(&field["index"], Some(control)) {
                Some(target) if outcome.error.is_none() => {
                    if !TOGGLES.contains(&target.role.as_str()) {
                        self.enter(control, value, &format!("/fields/{}/value", fields.len()));
                    }
                    fields.push(json!({ "target": target, "value": value }));
                }
                _ if takes_secret(control) => self.secrets.push(written(value)),
                _ => {}
            }
        }
        fields.into()
    }

    fn enter_if_secret(&mut self, control: &ControlName, value: &Value, pointer: &str) {
        if takes_secret(control) {
            self.enter(control, value, pointer);
        }
    }

    /// Notes a value that the next step enters into a control.
    fn enter(&mut self, control: &ControlName, value: &Value, pointer: &str) {
        let text = written(value);
        if text.is_empty() {
            return;
        }
        let label = [&control.name, &control.context, &control.role]
            .into_iter()
            .find(|it| !it.is_empty());
        let is_secret = takes_secret(control);
        if is_secret {
            self.secrets.push(text.clone());
        }
        self.recording.entered.push(Entered {
            label: label.cloned().unwrap_or_default(),
            value: (!is_secret).then_some(text),
            step: self.recording.steps.len(),
            pointer: pointer.to_owned(),
        });
    }

    /// Takes out every secret, wherever else it turned up: in an address, a row or a plugin's input.
    fn finish(self) -> Recording {
        let Recording {
            mut steps,
            mut entered,
            site,
        } = self.recording;
        let is_secret = |text: &str| secret::is_in(text, &self.secrets);
        for entered in &mut entered {
            entered.value.take_if(|value| is_secret(value));
            if is_secret(&entered.label) {
                entered.label.clear();
            }
        }
        for (at, step) in steps.iter_mut().enumerate() {
            each_leaf(&mut step.input, "", "", &mut |pointer, field, leaf| {
                let holds_leaf = |known: &&Entered| {
                    let rest = pointer.strip_prefix(&known.pointer);
                    known.step == at && rest.is_some_and(|r| r.is_empty() || r.starts_with('/'))
                };
                match entered.iter().find(holds_leaf) {
                    Some(known) if known.value.is_some() => return,
                    Some(_) => {}
                    None if leaf.is_boolean() || leaf.is_null() => return,
                    None if !secret::is_label(field) && !is_secret(&written(leaf)) => return,
                    None if pointer.ends_with("target/context") => {}
                    None => entered.push(Entered {
                        label: field.to_owned(),
                        value: None,
                        step: at,
                        pointer: pointer.to_owned(),
                    }),
                }
                *leaf = Value::Null;
            });
        }
        tell_apart(&mut entered, &steps);
        Recording {
            steps,
            entered,
            site,
        }
    }
}

/// Fields of one name get their context in their labels: `City (Shipping)`.
fn tell_apart(entered: &mut [Entered], steps: &[Step]) {
    let labels: Vec<_> = entered.iter().map(|it| it.label.clone()).collect();
    for entered in entered {
        let holder = entered.pointer.strip_suffix("/value").unwrap_or_default();
        let context = steps[entered.step]
            .input
            .pointer(&format!("{holder}/target/context"));
        let context = context.and_then(Value::as_str).unwrap_or_default();
        let is_repeated = labels.iter().filter(|it| **it == entered.label).count() > 1;
        if is_repeated && !context.is_empty() {
            entered.label = format!("{} ({context})", entered.label);
        }
    }
}

fn takes_secret(control: &ControlName) -> bool {
    control.secret || secret::is_label(&control.name)
}

fn written(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        Value::Array(lines) => lines.iter().map(written).collect::<Vec<_>>().join("\n"),
        other => other.to_string(),
    }
}

/// Visits each plain value with its JSON pointer and the name of the field that holds it.
fn each_leaf(
    value: &mut Value,
    pointer: &str,
    field: &str,
    visit: &mut dyn FnMut(&str, &str, &mut Value),
) {
    match value {
        Value::Array(items) => {
            for (at, item) in items.iter_mut().enumerate() {
                each_leaf(item, &format!("{pointer}/{at}"), field, visit);
            }
        }
        Value::Object(fields) => {
            for (name, inner) in fields {
                let token = name.replace('~', "~0").replace('/', "~1");
                each_leaf(inner, &format!("{pointer}/{token}"), name, visit);
            }
        }
        leaf => visit(pointer, field, leaf),
    }
}
