//! What a card shows of a control, beyond what the gate rules on.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{outline::Entry, secret};

/// Stands for a secret, whatever its length.
pub const MASK: &str = "••••••";
/// A form of more fields may not fit on a card.
const FITTING_FIELDS: usize = 6;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    /// The innermost heading or group that it is under.
    pub section: String,
    /// Present for a checkbox, a radio button or a switch.
    pub ticked: Option<bool>,
    /// The form that the operation may send.
    pub form: Option<Form>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Form {
    pub fields: Vec<FormField>,
    /// How many more it has.
    pub unlisted: usize,
    /// The control submits it. Otherwise these are the fields around it, and a script decides what is sent.
    pub is_submitted: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct FormField {
    pub name: String,
    /// Its section or row, where another field has the same name.
    pub place: String,
    pub value: Held,
    pub is_changed: bool,
    /// It is sent, although the page does not show it.
    pub is_hidden: bool,
    /// It is the control that is acted on.
    pub is_target: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Held {
    Text(String),
    Ticked(bool),
    /// Something, which stays in the page.
    Secret,
}

impl From<&Entry> for Shown {
    fn from(entry: &Entry) -> Self {
        let is = |state: &str| entry.states.iter().any(|it| it == state);
        let is_toggle = ["checkbox", "radio", "switch"]
            .iter()
            .any(|it| entry.role.ends_with(it));
        let mut names = entry.sections.iter().rev().map(|it| &it.name);
        Self {
            section: names.find(|it| !it.is_empty()).cloned().unwrap_or_default(),
            ticked: (is_toggle || is("checked") || is("unchecked")).then(|| is("checked")),
            form: None,
        }
    }
}

impl Form {
    /// As it will be once this has been typed into the target.
    pub fn enter(&mut self, value: &Held) {
        for field in self.fields.iter_mut().filter(|it| it.is_target) {
            field.is_changed |= field.value != *value || *value == Held::Secret;
            field.value = value.clone();
        }
    }

    /// The page's order, with hidden fields last. In a long form the changes come first, or they
    /// could be out of sight.
    pub fn in_reading_order(&self) -> Vec<&FormField> {
        let mut fields = Vec::from_iter(&self.fields);
        let is_long = fields.len() > FITTING_FIELDS;
        fields.sort_by_key(|it| (is_long && !it.is_changed, it.is_hidden));
        fields
    }
}

/// A tool's input, less the values whose names say that they are secret.
pub fn masked(input: &Value) -> Value {
    let field = |(name, value): (&String, &Value)| {
        let is_secret =
            (value.is_string() || value.is_number()) && secret::named_by(name).is_some();
        (
            name.clone(),
            if is_secret {
                MASK.into()
            } else {
                masked(value)
            },
        )
    };
    match input {
        Value::Array(items) => items.iter().map(masked).collect(),
        Value::Object(fields) => fields.iter().map(field).collect(),
        other => other.clone(),
    }
}
