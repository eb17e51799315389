//! Rewrites a run's calls as steps that hold no index, no tab id and no secret.

use serde_json::{Value, json};

use crate::{
    Entered, Performed, Recording, Step, is_browser_action,
    outline::{Seen, number},
    reference, secret,
    tabs::{self, Tabs},
    target::FIELDS,
};

/// These only inform a model, and a replay has none.
const LOOKING: [&str; 4] = [
    "browser_plan",
    "browser_list_tabs",
    "browser_read_page",
    "browser_get_elements",
];
const TOGGLES: [&str; 3] = ["checkbox", "radio", "switch"];

pub fn record(calls: &[Performed]) -> Recording {
    let mut recorder = Recorder {
        recording: Recording::default(),
        seen: Seen::default(),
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
    seen: Seen,
    tabs: Tabs,
    /// The tab that a replay will be in, after the steps so far.
    replay_tab: Value,
    secrets: Vec<String>,
}

impl Recorder {
    fn add(&mut self, call: &Performed) {
        let action = call.capability.as_str();
        if !is_browser_action(action) {
            return self.push(action, call.input.clone());
        }
        self.tabs.note_existing(call);
        let tab = self.tabs.named(number(&call.input["tab_id"]));
        match action {
            _ if LOOKING.contains(&action) => {}
            "browser_wait" if call.output["appeared"] == false => {}
            // A click on a frame only asks for access to it.
            "browser_click" if call.output["target"].is_null() => {}
            "browser_switch_tab" => self.tabs.switch(tab),
            "browser_close_tab" => {
                self.tabs.close(&tab);
                if self.replay_tab == tab {
                    self.replay_tab = tabs::first();
                }
                self.push_as_written(action, tab);
            }
            "browser_open_tab" => {
                self.push(action, json!({ "url": call.input["url"] }));
                self.tabs.note_opened(call, self.recording.steps.len());
                self.replay_tab = self.tabs.named(None);
            }
            _ => {
                if self.replay_tab != tab {
                    self.replay_tab = tab.clone();
                    self.push_as_written("browser_switch_tab", tab);
                }
                let host = call.output["host"].as_str().map(str::to_owned);
                self.recording.site = self.recording.site.take().or(host);
                // What a form that failed did fill.
                let earlier = &call.output["filled_before"];
                if earlier.is_array() {
                    let fields = self.form_fields(earlier, earlier);
                    self.push("browser_fill_form", json!({ "fields": fields }));
                }
                let input = self.page_input(call);
                self.push(action, input);
                self.tabs.note_opened(call, self.recording.steps.len());
            }
        }
        self.seen.note(call);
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
    fn page_input(&mut self, call: &Performed) -> Value {
        let mut fields = call.input.as_object().cloned().unwrap_or_default();
        fields.retain(|name, value| name != "tab_id" && !value.is_null());
        for (field, parameter) in FIELDS {
            if let Some(index) = fields.shift_remove(parameter) {
                let target = self.seen.target(&index, &call.output[field]);
                fields.extend(target.map(|target| (field.to_owned(), json!(target))));
            }
        }
        let mut input = Value::from(fields);
        let control = &call.output["target"];
        match call.capability.as_str() {
            "browser_type" => self.enter(control, &input["text"], "/text"),
            "browser_select" => match input["options"].as_array().map(Vec::as_slice) {
                Some([only]) => self.enter(control, only, "/options/0"),
                _ => self.enter_if_secret(control, &input["options"], "/options"),
            },
            "browser_press_key" if input["key"].as_str().is_some_and(|key| key.len() == 1) => {
                self.enter_if_secret(control, &input["key"], "/key");
            }
            "browser_fill_form" => {
                input["fields"] = self.form_fields(&call.input["fields"], &call.output["fields"])
            }
            _ => {}
        }
        input
    }

    fn form_fields(&mut self, given: &Value, outcomes: &Value) -> Value {
        let given = given.as_array().into_iter().flatten();
        let mut fields = Vec::new();
        for (at, field) in given.enumerate() {
            let (outcome, value) = (&outcomes[at], &field["value"]);
            let control = &outcome["target"];
            match self.seen.target(&field["index"], control) {
                Some(target) if outcome["error"].is_null() => {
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

    fn enter_if_secret(&mut self, control: &Value, value: &Value, pointer: &str) {
        if takes_secret(control) {
            self.enter(control, value, pointer);
        }
    }

    /// Notes a value that the next step enters into a control.
    fn enter(&mut self, control: &Value, value: &Value, pointer: &str) {
        let text = written(value);
        if text.is_empty() {
            return;
        }
        let mut names = ["name", "context", "role"].into_iter();
        let label = names.find_map(|field| control[field].as_str().filter(|t| !t.is_empty()));
        let is_secret = takes_secret(control);
        if is_secret {
            self.secrets.push(text.clone());
        }
        self.recording.entered.push(Entered {
            label: label.unwrap_or_default().to_owned(),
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

fn takes_secret(control: &Value) -> bool {
    control["secret"] == true || control["name"].as_str().is_some_and(secret::is_label)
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
