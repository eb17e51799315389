//! Declared inputs, and the checking of the values given for them.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{FormatError, format::text, reference};

#[derive(Debug, Clone, PartialEq)]
pub struct Input {
    pub name: String,
    pub kind: Kind,
    pub description: String,
    pub default: Option<Value>,
    /// A run cannot start unless it is given. Never true with a default.
    pub required: bool,
    pub secret: bool,
    /// The value that the steps' targets were recorded with, where that is not the default.
    pub recorded: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    String,
    Number,
    Integer,
    Boolean,
    Array,
    Object,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum InputError {
    #[error("the inputs must be a JSON object")]
    NotAnObject,
    #[error("the input {0:?} is missing")]
    Missing(String),
    #[error("the input {:?} must be {}", .0, .1.expected())]
    Invalid(String, Kind),
    #[error("it has no input named {0:?}")]
    Unknown(String),
}

impl Kind {
    fn expected(self) -> &'static str {
        match self {
            Self::String => "a string",
            Self::Number => "a number",
            Self::Integer => "a whole number",
            Self::Boolean => "true or false",
            Self::Array => "a JSON list",
            Self::Object => "a JSON object",
        }
    }

    /// The value as this kind. A form and a command line can only give text, so text is read.
    pub fn accept(self, given: &Value) -> Option<Value> {
        let value = match (self, given) {
            (Self::String, Value::Number(_) | Value::Bool(_)) => given.to_string().into(),
            (Self::String, _) => given.clone(),
            (_, Value::String(text)) => serde_json::from_str(text).ok()?,
            _ => given.clone(),
        };
        let fits = match self {
            Self::String => value.is_string(),
            Self::Number => value.is_number(),
            Self::Integer => value.as_f64().is_some_and(|number| number.fract() == 0.0),
            Self::Boolean => value.is_boolean(),
            Self::Array => value.is_array(),
            Self::Object => value.is_object(),
        };
        fits.then_some(value)
    }
}

impl Input {
    pub(crate) fn parse(name: &str, declared: &Value) -> Result<Self, FormatError> {
        if !reference::is_name(name) {
            return Err(FormatError::Invalid("name", "one word"));
        }
        let fields = declared.as_object().ok_or(FormatError::NotAnObject)?;
        let flag = |field| match &declared[field] {
            Value::Null => Ok(None),
            Value::Bool(flag) => Ok(Some(*flag)),
            _ => Err(FormatError::Invalid(field, "true or false")),
        };
        let kinds = "string, number, integer, boolean, array or object";
        let kind = Option::<Kind>::deserialize(&declared["type"])
            .map_err(|_| FormatError::Invalid("type", kinds))?
            .unwrap_or_default();
        let secret = flag("secret")?.unwrap_or(false);
        let default = match &declared["default"] {
            Value::Null => None,
            _ if secret => return Err(FormatError::Invalid("default", "left out of a secret")),
            value => Some(
                kind.accept(value)
                    .ok_or(FormatError::Invalid("default", kind.expected()))?,
            ),
        };
        Ok(Self {
            name: name.to_owned(),
            kind,
            description: text(fields, "description")?.unwrap_or_default(),
            required: flag("required")?.unwrap_or(true) && default.is_none(),
            default,
            secret,
            recorded: text(fields, "recorded")?.filter(|_| !secret),
        })
    }

    pub(crate) fn as_recorded(&self) -> Option<String> {
        (self.recorded.clone()).or_else(|| self.default.as_ref().map(reference::written))
    }

    /// What a person knows it by.
    pub fn label(&self) -> &str {
        match self.description.as_str() {
            "" => &self.name,
            description => description,
        }
    }

    fn common_fields(&self) -> Value {
        let mut fields = json!({ "type": self.kind });
        if !self.description.is_empty() {
            fields["description"] = json!(self.description);
        }
        if let Some(default) = &self.default {
            fields["default"] = default.clone();
        }
        fields
    }

    pub(crate) fn schema(&self) -> Value {
        let mut schema = self.common_fields();
        // Some model servers refuse a list whose items are not described.
        if self.kind == Kind::Array {
            schema["items"] = json!({});
        }
        schema
    }

    pub(crate) fn declaration(&self) -> Value {
        let mut declaration = self.common_fields();
        if !self.required && self.default.is_none() {
            declaration["required"] = false.into();
        }
        if self.secret {
            declaration["secret"] = true.into();
        }
        if let Some(recorded) = &self.recorded {
            declaration["recorded"] = json!(recorded);
        }
        declaration
    }
}

/// The value of each input that has one.
pub(crate) fn bind(declared: &[Input], given: &Value) -> Result<Map<String, Value>, InputError> {
    if !given.is_object() && !given.is_null() {
        return Err(InputError::NotAnObject);
    }
    // A misspelt name must not quietly leave its input at the default.
    let mut names = given.as_object().into_iter().flat_map(Map::keys);
    if let Some(name) = names.find(|name| declared.iter().all(|input| input.name != **name)) {
        return Err(InputError::Unknown(name.clone()));
    }
    let mut bound = Map::new();
    for input in declared {
        let name = input.name.clone();
        let value = match &given[&name] {
            Value::Null if input.required => return Err(InputError::Missing(name)),
            Value::Null => input.default.clone(),
            value => match input.kind.accept(value) {
                None => return Err(InputError::Invalid(name, input.kind)),
                accepted => accepted,
            },
        };
        bound.extend(value.map(|value| (name, value)));
    }
    Ok(bound)
}
