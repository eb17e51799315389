//! Reads a model's arguments by their schema, accepting what it plainly meant.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ArgumentError {
    #[error("There is no action named {0:?}; use one of those offered.")]
    UnknownAction(String),
    #[error("`{0}` is missing; call again with it.")]
    Missing(String),
    #[error("`{field}` must be {expected}; correct it and call again.")]
    Invalid { field: String, expected: String },
}

impl ArgumentError {
    pub fn invalid(field: &str, expected: impl Into<String>) -> Self {
        let field = if field.is_empty() { "arguments" } else { field };
        Self::Invalid {
            field: field.to_owned(),
            expected: expected.into(),
        }
    }
}

pub(crate) fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value();
    simplify(&mut schema);
    schema
}

/// Keeps to the subset that every model server accepts: several refuse a list of types, a
/// `format` that they do not know, or an object without `properties`. That an index is not
/// negative is not worth its tokens.
fn simplify(schema: &mut Value) {
    let Some(schema) = schema.as_object_mut() else {
        return;
    };
    schema.retain(|key, value| match key.as_str() {
        "$schema" | "title" | "format" | "default" => false,
        "minimum" => *value != 0,
        _ => true,
    });
    if let Some(Value::Array(types)) = schema.get("type") {
        let only = types.iter().find(|name| *name != "null").cloned();
        schema.insert("type".into(), only.into());
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if schema.get("type").is_some_and(|name| name == "object") {
        let properties = schema
            .entry("properties")
            .or_insert_with(|| Map::new().into());
        properties
            .as_object_mut()
            .into_iter()
            .flat_map(Map::values_mut)
            .for_each(simplify);
    }
    schema.get_mut("items").into_iter().for_each(simplify);
}

pub(crate) fn parse<T: JsonSchema + DeserializeOwned>(
    arguments: &Value,
) -> Result<T, ArgumentError> {
    let coerced = coerce(arguments, &schema_of::<T>(), "")?;
    serde_json::from_value(coerced)
        .map_err(|error| ArgumentError::invalid("", format!("valid ({error})")))
}

pub(crate) fn coerce(value: &Value, schema: &Value, field: &str) -> Result<Value, ArgumentError> {
    let invalid = |expected: &str| ArgumentError::invalid(field, expected);
    match schema["type"].as_str() {
        Some("object") => object(value, schema, field),
        Some("array") => list(value, schema, field),
        Some("string") => text(value, schema, field),
        Some("integer") => number(value)
            .filter(|n| n.fract() == 0.0 && (0.0..=f64::from(i32::MAX)).contains(n))
            .map(|n| (n as i32).into())
            .ok_or_else(|| invalid("a whole number from an earlier result")),
        Some("number") => {
            let least = schema["minimum"].as_f64().unwrap_or(0.0);
            number(value)
                .filter(|n| *n >= least)
                .map(Value::from)
                .ok_or_else(|| invalid(&format!("a number, {least} or more")))
        }
        Some("boolean") => match scalar(value).map(|s| s.trim().to_lowercase()).as_deref() {
            Some("true" | "yes" | "1") => Ok(true.into()),
            Some("false" | "no" | "0") => Ok(false.into()),
            _ => Err(invalid("true or false")),
        },
        _ => Ok(value.clone()),
    }
}

fn object(value: &Value, schema: &Value, field: &str) -> Result<Value, ArgumentError> {
    let given = match decoded(value) {
        Value::Object(given) => given,
        absent if is_blank(&absent) => Map::new(),
        _ => return Err(ArgumentError::invalid(field, "a JSON object")),
    };
    let mut result = Map::new();
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        let path = if field.is_empty() {
            name.clone()
        } else {
            format!("{field}.{name}")
        };
        let required = schema["required"]
            .as_array()
            .is_some_and(|all| all.iter().any(|n| n == name));
        let respelled = || {
            given
                .iter()
                .find(|(key, _)| same_name(key, name))
                .map(|(_, v)| v)
        };
        match given.get(name).or_else(respelled) {
            None | Some(Value::Null) if required => return Err(ArgumentError::Missing(path)),
            Some(value) if required || !is_blank(value) => {
                result.insert(name.clone(), coerce(value, property, &path)?);
            }
            _ => {}
        }
    }
    Ok(result.into())
}

fn list(value: &Value, schema: &Value, field: &str) -> Result<Value, ArgumentError> {
    let items = match decoded(value) {
        Value::Array(items) => items,
        _ => vec![value.clone()],
    };
    let (least, most) = (
        bound(schema, "minItems", 0),
        bound(schema, "maxItems", usize::MAX),
    );
    if !(least..=most).contains(&items.len()) {
        return Err(ArgumentError::invalid(
            field,
            format!("a list of {least} to {most} items"),
        ));
    }
    let item = |(i, item)| coerce(item, &schema["items"], &format!("{field}[{i}]"));
    items.iter().enumerate().map(item).collect()
}

fn text(value: &Value, schema: &Value, field: &str) -> Result<Value, ArgumentError> {
    let text = match value {
        Value::Array(lines) => lines
            .iter()
            .map(scalar)
            .collect::<Option<Vec<_>>>()
            .map(|l| l.join("\n")),
        _ => scalar(value),
    };
    let text = text.ok_or_else(|| ArgumentError::invalid(field, "a string"))?;
    if let Some(choices) = schema["enum"].as_array() {
        let choices: Vec<_> = choices.iter().filter_map(Value::as_str).collect();
        let choice = choices
            .iter()
            .find(|choice| choice.eq_ignore_ascii_case(text.trim()));
        return choice.map(|choice| Value::from(*choice)).ok_or_else(|| {
            ArgumentError::invalid(field, format!("one of {}", choices.join(", ")))
        });
    }
    let most = bound(schema, "maxLength", usize::MAX);
    if text.chars().count() > most {
        return Err(ArgumentError::invalid(
            field,
            format!("at most {most} characters long"),
        ));
    }
    Ok(text.into())
}

fn bound(schema: &Value, keyword: &str, default: usize) -> usize {
    schema[keyword]
        .as_u64()
        .and_then(|n| n.try_into().ok())
        .unwrap_or(default)
}

/// Small models send an object or a list as a string of JSON.
fn decoded(value: &Value) -> Value {
    let inner = value
        .as_str()
        .and_then(|text| serde_json::from_str(text).ok());
    inner.unwrap_or_else(|| value.clone())
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// An index is often copied with the brackets that it has in the outline.
fn number(value: &Value) -> Option<f64> {
    let text = scalar(value)?;
    let number: f64 = text
        .trim()
        .trim_start_matches('[')
        .trim_end_matches(']')
        .parse()
        .ok()?;
    number.is_finite().then_some(number)
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}

/// Ignoring `tabId` would silently act on another tab.
fn same_name(given: &str, declared: &str) -> bool {
    given
        .replace(['_', '-'], "")
        .eq_ignore_ascii_case(&declared.replace('_', ""))
}
