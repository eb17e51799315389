//! Rewrites a run's calls as steps that hold no index, no tab id and no secret.

use actions::{
    Action, Host, Output,
    output::{ControlName, FieldOutcome, Outcome, PageOutline, Text},
};
use serde_json::{Value, json};

use crate::{
    Entered, Performed, Recording, Step,
    corrections::{self, Take},
    listed::Listed,
    reference, secret,
    tabs::{self, Tabs},
    target::{self, CHECKED, FIELDS, SITE, Target},
};

const TOGGLES: [&str; 3] = ["checkbox", "radio", "switch"];
/// Where on one of these a click falls makes no difference.
const WHOLE: &str =
    "button checkbox combobox link menuitem option radio searchbox switch tab textbox";

pub fn record(calls: &[Performed]) -> Recording {
    let mut recorder = Recorder {
        recording: Recording::default(),
        listed: Listed::default(),
        tabs: Tabs::default(),
        replay_tab: tabs::first(),
        secrets: vec![secret::HIDDEN.to_owned()],
    };
    for Take { call, is_kept } in corrections::sift(calls) {
        if is_kept {
            recorder.add(&call);
        }
        recorder.listed.note(&call);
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
    }

    fn add_action(&mut self, action: Action, call: &Performed) {
        let id = serde_json::from_value(call.input["tab_id"].clone()).ok();
        if let (Action::SwitchTab, Some(id), Output::Outline(page)) = (action, id, &call.output) {
            self.tabs.note_existing(id, &page.url, false);
        }
        let tab = self.tabs.named(id);
        if let Output::Outline(PageOutline { url, .. }) | Output::Text(Text { url, .. }) =
            &call.output
            && !action.is_write()
            && tab == tabs::first()
            && self.recording.steps.is_empty()
        {
            self.recording.start = Host::of_url(url).map(|_| url.clone());
        }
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
            let index = fields.shift_remove(parameter);
            let is_pointed_at = target::point(given, parameter).is_some();
            let is_whole = |it: &ControlName| {
                !it.name.is_empty() && WHOLE.split(' ').any(|role| role == it.role)
            };
            // Beside an index, a point may be one that a model only filled in.
            if index.is_some() && outcome.state.note.is_none()
                || described.as_ref().is_some_and(is_whole)
            {
                let prefix = parameter.trim_end_matches("index");
                fields.retain(|name, _| !matches!(name.strip_prefix(prefix), Some("x" | "y")));
            }
            if index.is_some() || is_pointed_at {
                let target = (self.listed).target(&index.unwrap_or_default(), described.as_ref());
                // The recorder in a page sees for itself that a control has no namesake.
                let unique = given[field]["unique"] == true;
                let target = target.map(|it| Target {
                    unique: it.unique || unique,
                    ..it
                });
                fields.extend(target.map(|target| (field.to_owned(), json!(target))));
            }
        }
        let toggles =
            action == Action::Click || matches!(given["key"].as_str(), Some(" " | "Space"));
        if let Some(checked) = outcome.state.checked.filter(|_| toggles) {
            fields.insert(CHECKED.into(), checked.into());
        }
        if let Some(host) = &outcome.host {
            fields.insert(SITE.into(), json!(host));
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
            // A list that the page draws is chosen from by two clicks.
            Action::Click if control.role == "option" => {
                if let Some(list) = self.opened_list() {
                    self.enter(&list, &control.name.as_str().into(), "/target/name");
                }
            }
            Action::FillForm => {
                input["fields"] = self.form_fields(&given["fields"], &outcome.fields)
            }
            _ => {}
        }
        input
    }

    /// The list that the last step opened.
    fn opened_list(&self) -> Option<ControlName> {
        let steps = &self.recording.steps;
        let last = steps
            .last()
            .filter(|it| it.capability == Action::Click.name())?;
        let list: ControlName = serde_json::from_value(last.input["target"].clone()).ok()?;
        (list.role == "combobox" && !list.name.is_empty()).then_some(list)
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
            start,
        } = self.recording;
        let is_secret = |text: &str| secret::is_in(text, &self.secrets);
        for entered in &mut entered {
            entered.value.take_if(|value| is_secret(value));
            if is_secret(&entered.label) {
                entered.label.clear();
            }
        }
        for (at, step) in steps.iter_mut().enumerate() {
            let is_on_page = step.acts_on_page();
            each_leaf(&mut step.input, "", "", &mut |pointer, field, leaf| {
                let holds_leaf = |known: &&Entered| {
                    let rest = pointer.strip_prefix(&known.pointer);
                    known.step == at && rest.is_some_and(|r| r.is_empty() || r.starts_with('/'))
                };
                match entered.iter().find(holds_leaf) {
                    Some(known) if known.value.is_some() => return,
                    Some(_) => {}
                    None if leaf.is_boolean() || leaf.is_null() => return,
                    None if pointer == "/site" && is_on_page => return,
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
        let start = start.and_then(|url| {
            let bare = url.split(['?', '#']).next().map(str::to_owned);
            // An address that was too long for a result ends in an ellipsis.
            let mut forms = [Some(url), bare].into_iter().flatten();
            forms.find(|it| !is_secret(it) && !it.ends_with('…'))
        });
        Recording {
            steps,
            entered,
            site,
            start,
        }
    }
}

/// Fields of one name get their context in their labels, `City (Shipping)`, or else a number.
fn tell_apart(entered: &mut [Entered], steps: &[Step]) {
    let place_of = |it: &Entered| {
        let holder = it.pointer.strip_suffix("/value").unwrap_or_default();
        let context = (steps[it.step].input).pointer(&format!("{holder}/target/context"));
        let context = context.and_then(Value::as_str).unwrap_or_default();
        (it.label.clone(), context)
    };
    let places: Vec<_> = entered.iter().map(place_of).collect();
    for (at, entered) in entered.iter_mut().enumerate() {
        let (label, context) = &places[at];
        if !context.is_empty() && places.iter().any(|it| it.0 == *label && it.1 != *context) {
            entered.label = format!("{label} ({context})");
        }
        let earlier = places[..at].iter().filter(|it| **it == places[at]).count();
        if earlier > 0 {
            entered.label = format!("{} {}", entered.label, earlier + 1);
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
