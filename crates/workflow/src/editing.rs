//! The changes that the editor can make to a draft.

use actions::Action;
use serde_json::{Value, json};

use crate::{
    Draft, Input, Kind, Step,
    draft::entries,
    record::input_name,
    reference, secret,
    target::{CHECKED, DESPITE_ERRORS, SITE},
};

/// The actions that a new step can have.
pub const NEW_STEPS: [Action; 7] = [
    Action::Click,
    Action::Type,
    Action::Select,
    Action::PressKey,
    Action::Wait,
    Action::Navigate,
    Action::ReadPage,
];

/// A part of a step that can be changed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    pub kind: PartKind,
    /// The position of its step, and a JSON pointer into that step's input.
    pub step: usize,
    pointer: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PartKind {
    Name,
    Role,
    Context,
    /// What is entered, which an input can stand for.
    Value,
    Address,
    Key,
    AwaitedText,
    Seconds,
    Site,
    Checked,
    PressEnter,
    AcceptDialog,
    DespiteErrors,
    /// The whole input as JSON, for a step that has no other parts.
    Json,
}

impl Step {
    /// A step that has yet to be filled in.
    pub fn blank(action: Action, site: Option<&str>) -> Self {
        let on = |role| json!({ "role": role, "name": "" });
        let mut step = Self {
            id: None,
            capability: action.name().to_owned(),
            input: match action {
                Action::Click => json!({ "target": on("button") }),
                Action::Type => json!({ "target": on("textbox"), "text": "" }),
                Action::Select => json!({ "target": on("combobox"), "options": [""] }),
                Action::PressKey => json!({ "key": "Enter" }),
                Action::Navigate => json!({ "url": "" }),
                _ => json!({}),
            },
        };
        if let Some(site) = site.filter(|_| step.acts_on_page()) {
            step.input[SITE] = site.into();
        }
        step
    }
}

impl Draft {
    pub fn parts(&self, at: usize) -> Vec<Part> {
        use PartKind::*;
        let Some(step @ Step { input, .. }) = self.steps.get(at) else {
            return Vec::new();
        };
        let mut parts = Vec::new();
        let mut add = |kind, pointer: String| {
            parts.push(Part {
                kind,
                step: at,
                pointer,
            })
        };
        let fields =
            (0..input["fields"].as_array().map_or(0, Vec::len)).map(|n| format!("/fields/{n}"));
        let action = Action::named(&step.capability);
        for holder in [String::new()]
            .into_iter()
            .chain(fields)
            .filter(|_| step.acts_on_page())
        {
            let has = |field: &str| input.pointer(&format!("{holder}/{field}")).is_some();
            for target in ["target", "to_target"].into_iter().filter(|it| has(it)) {
                for (kind, field) in [(Name, "name"), (Role, "role"), (Context, "context")] {
                    add(kind, format!("{holder}/{target}/{field}"));
                }
            }
            for value in ["value", "text", "options/0", "file/0"]
                .into_iter()
                .filter(|it| has(it))
            {
                add(Value, format!("{holder}/{value}"));
            }
        }
        let role = input["target"]["role"].as_str().unwrap_or_default();
        let is_toggle = !input[CHECKED].is_null() || ["checkbox", "switch"].contains(&role);
        let own: &[_] = match action {
            Some(Action::Click) if is_toggle => &[(Checked, CHECKED)],
            Some(Action::Click | Action::Select) => &[(AcceptDialog, "accept_dialog")],
            Some(Action::Type) => &[(PressEnter, "press_enter")],
            Some(Action::PressKey) => &[(Key, "key"), (AcceptDialog, "accept_dialog")],
            Some(Action::Wait) => &[(AwaitedText, "text"), (Seconds, "seconds")],
            Some(Action::Navigate | Action::OpenTab) if input["url"].is_string() => {
                &[(Address, "url")]
            }
            Some(Action::ReadPage) => &[],
            _ if step.acts_on_page() => &[],
            _ => {
                return vec![Part {
                    kind: Json,
                    step: at,
                    pointer: String::new(),
                }];
            }
        };
        let on_page = [(DespiteErrors, DESPITE_ERRORS), (Site, SITE)];
        for (kind, field) in own
            .iter()
            .chain(on_page.iter().filter(|_| step.acts_on_page()))
        {
            add(*kind, format!("/{field}"));
        }
        parts
    }

    pub fn text_of(&self, part: &Part) -> String {
        let value = (self.steps.get(part.step)).and_then(|step| step.input.pointer(&part.pointer));
        match value {
            Some(value) if part.kind == PartKind::Json => format!("{value:#}"),
            None | Some(Value::Null) => String::new(),
            Some(value) => reference::written(value),
        }
    }

    /// An empty text takes out what is optional. False if the text is not what the part takes.
    pub fn set(&mut self, part: &Part, text: &str) -> bool {
        use PartKind::*;
        let value = match part.kind {
            Name | Role | Value | Address | Key => text.into(),
            _ if text.trim().is_empty() && part.kind != Json => serde_json::Value::Null,
            Json | Seconds | Checked | PressEnter | DespiteErrors => match text.parse() {
                Ok(value) => value,
                Err(_) => return false,
            },
            Context | AwaitedText | Site | AcceptDialog => text.trim().into(),
        };
        let Some(Step { input, .. }) = self.steps.get_mut(part.step) else {
            return false;
        };
        let (holder, field) = part.pointer.rsplit_once('/').unwrap_or_default();
        match input.pointer_mut(holder) {
            Some(serde_json::Value::Object(fields)) if !field.is_empty() => match value.is_null() {
                true => _ = fields.shift_remove(field),
                false => _ = fields.insert(field.to_owned(), value),
            },
            _ => (input.pointer_mut(&part.pointer).into_iter()).for_each(|it| *it = value.clone()),
        }
        true
    }

    /// The position of the input that is the whole of a part.
    pub fn input_of(&self, part: &Part) -> Option<usize> {
        let text = self.text_of(part);
        (self.inputs.iter()).position(|input| input.reference() == text)
    }

    /// Has a part take this input, or else keep the default of the one that it took.
    pub fn link(&mut self, part: &Part, input: Option<usize>) {
        let before = self.input_of(part);
        let text = match (input.and_then(|at| self.inputs.get(at)), before) {
            (Some(input), _) => input.reference(),
            (None, Some(at)) => {
                let mut default = self.inputs[at].default.clone().unwrap_or("".into());
                reference::escape(&mut default);
                reference::written(&default)
            }
            (None, None) => return,
        };
        self.set(part, &text);
        if let Some(at) = before.filter(|at| !self.uses(&self.inputs[*at].name)) {
            self.inputs.remove(at);
        }
    }

    /// Has a part take a new input, whose default is what the part held.
    pub fn ask_for(&mut self, part: &Part, fallback_label: &str) {
        self.link(part, None);
        let holder = part.pointer.strip_suffix("/value").unwrap_or_default();
        let name = (self.steps.get(part.step))
            .and_then(|it| it.input.pointer(&format!("{holder}/target/name"))?.as_str());
        let label = name
            .filter(|it| !it.is_empty())
            .unwrap_or(fallback_label)
            .to_owned();
        let (at, text) = (self.add_input(&label), self.text_of(part));
        self.inputs[at].set_default(&text);
        self.inputs[at].set_secret(secret::is_label(&label));
        self.link(part, Some(at));
    }

    /// Gives the new input's position.
    pub fn add_input(&mut self, label: &str) -> usize {
        self.inputs.push(Input {
            name: input_name(label, |name| self.inputs.iter().any(|it| it.name == name)),
            kind: Kind::String,
            description: label.to_owned(),
            default: None,
            required: true,
            secret: false,
            recorded: None,
        });
        self.inputs.len() - 1
    }

    /// The inputs that only this step took go with it.
    pub fn remove_step(&mut self, at: usize) {
        let step = self.steps.remove(at);
        for name in reference::inputs_in(&step.input) {
            if !self.uses(name) {
                self.inputs.retain(|input| input.name != name);
            }
        }
    }

    /// The number of a step that would keep a value for a field that is named like a secret.
    pub fn step_with_secret(&self) -> Option<usize> {
        let is_kept = |value: &Value| match reference::inputs_in(value)[..] {
            [name] => (self.inputs.iter()).any(|it| it.name == name && it.default.is_some()),
            _ => reference::all_in(value).is_empty() && *value != "",
        };
        let mut all = entries(&self.steps).into_iter();
        let is_secret = |target: &Value| {
            target["role"] == "textbox"
                && secret::is_label(target["name"].as_str().unwrap_or_default())
        };
        all.find(|it| is_secret(&it.target) && is_kept(&it.value))
            .map(|it| it.step + 1)
    }
}

impl Input {
    /// How a step takes it.
    pub fn reference(&self) -> String {
        format!("{{{{inputs.{}}}}}", self.name)
    }

    /// With no default, each run has to give a value.
    pub fn set_default(&mut self, text: &str) {
        let recorded = self.as_recorded();
        self.default = Some(text).filter(|it| !it.is_empty()).map(Value::from);
        self.required = self.default.is_none();
        self.recorded = recorded.filter(|it| it != text);
    }

    pub fn set_secret(&mut self, secret: bool) {
        self.secret = secret;
        if secret {
            (self.default, self.recorded, self.required) = (None, None, true);
        }
    }
}
