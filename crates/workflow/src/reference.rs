//! References: `{{inputs.NAME}}`, `{{steps.ID.content}}` and `{{steps.ID.json.FIELD}}`.
//!
//! Other text in braces is left alone, so that a step can pass a template on. `{{!inputs.NAME}}`
//! stands for the text `{{inputs.NAME}}`.

use serde_json::Value;

use crate::FormatError;

/// The most that references may add to one step's input.
const MAX_SUBSTITUTED_BYTES: usize = 8 << 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reference<'a> {
    Input(&'a str),
    Content(&'a str),
    Json(&'a str, Vec<&'a str>),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ReferenceError {
    #[error("The result of step {0} is not JSON, so it has no fields to refer to.")]
    NotJson(String),
    #[error("The result of step {0} has no fields to refer to, because {1}.")]
    Dense(String, protocol::TooManyValues),
    #[error("The result of step {step} has no field {path:?}.")]
    NoSuchField { step: String, path: String },
    #[error("Its references add more than 8 MiB to its input.")]
    TooLarge,
    #[error(transparent)]
    Format(#[from] FormatError),
}

enum Piece<'a> {
    Text(&'a str),
    Reference(Result<Reference<'a>, FormatError>),
}

pub fn is_name(name: &str) -> bool {
    !name.is_empty() && !name.contains(|c: char| c.is_whitespace() || ".{}".contains(c))
}

/// Whether the text after two braces is a reference, or an escaped one.
fn is_reserved(inner: &str) -> bool {
    let inner = inner.trim_start_matches('!').trim_start();
    inner.starts_with("inputs.") || inner.starts_with("steps.")
}

/// The position just after each `{{` that opens something reserved.
fn openings(text: &str) -> impl Iterator<Item = usize> {
    let braces = text.as_bytes().windows(2).zip(2..);
    braces.filter_map(move |(pair, at)| (pair == b"{{" && is_reserved(&text[at..])).then_some(at))
}

fn pieces(mut text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while let Some(at) = openings(text).next() {
        let (before, inner) = text.split_at(at);
        if let Some(escaped) = inner.strip_prefix('!') {
            pieces.push(Piece::Text(before));
            text = escaped;
            continue;
        }
        let (reference, rest) = match inner.split_once("}}") {
            Some((path, rest)) => (read(path).ok_or_else(|| malformed(path, "}}")), rest),
            None => (Err(malformed(inner, "")), ""),
        };
        pieces.extend([Piece::Text(&before[..at - 2]), Piece::Reference(reference)]);
        text = rest;
    }
    pieces.push(Piece::Text(text));
    pieces.retain(|piece| !matches!(piece, Piece::Text("")));
    pieces
}

fn malformed(inner: &str, closing: &str) -> FormatError {
    let start: String = inner.chars().take(60).collect();
    FormatError::MalformedReference(["{{", &start, closing].concat())
}

fn read(path: &str) -> Option<Reference<'_>> {
    let parts: Vec<_> = path.trim().split('.').collect();
    if !parts.iter().all(|part| is_name(part)) {
        return None;
    }
    match parts[..] {
        ["inputs", name] => Some(Reference::Input(name)),
        ["steps", step, "content"] => Some(Reference::Content(step)),
        ["steps", step, "json", ref path @ ..] => Some(Reference::Json(step, path.to_vec())),
        _ => None,
    }
}

pub fn all_in(value: &Value) -> Vec<Result<Reference<'_>, FormatError>> {
    match value {
        Value::String(text) => (pieces(text).into_iter())
            .filter_map(|piece| match piece {
                Piece::Reference(reference) => Some(reference),
                Piece::Text(_) => None,
            })
            .collect(),
        Value::Array(items) => items.iter().flat_map(all_in).collect(),
        Value::Object(fields) => fields.values().flat_map(all_in).collect(),
        _ => Vec::new(),
    }
}

pub fn inputs_in(value: &Value) -> Vec<&str> {
    let name = |found| match found {
        Ok(Reference::Input(name)) => Some(name),
        _ => None,
    };
    all_in(value).into_iter().filter_map(name).collect()
}

fn each_text(value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter_mut().for_each(|it| each_text(it, visit)),
        Value::Object(fields) => fields.values_mut().for_each(|it| each_text(it, visit)),
        _ => {}
    }
}

/// Has each reference that begins with `from` begin with `to`. True if there was one.
pub fn rename(value: &mut Value, from: &str, to: &str) -> bool {
    let mut was_found = false;
    each_text(value, &mut |text| {
        for at in Vec::from_iter(openings(text)).into_iter().rev() {
            let start = text.len() - text[at..].trim_start().len();
            if text[start..].starts_with(from) {
                text.replace_range(start..start + from.len(), to);
                was_found = true;
            }
        }
    });
    was_found
}

/// Rewrites a value so that substitution gives it back unchanged.
pub fn escape(value: &mut Value) {
    each_text(value, &mut |text| {
        let mut start = 0;
        let ends = openings(text).chain([text.len()]);
        let parts = ends.map(|end| &text[std::mem::replace(&mut start, end)..end]);
        *text = Vec::from_iter(parts).join("!");
    });
}

/// Gives a reference's value, or `None` for an optional input that was left out.
type Lookup<'a> = &'a dyn Fn(&Reference) -> Result<Option<Value>, ReferenceError>;

pub fn substitute(template: &Value, lookup: Lookup) -> Result<Value, ReferenceError> {
    let mut substitution = Substitution {
        lookup,
        room: MAX_SUBSTITUTED_BYTES,
    };
    Ok(substitution.value(template)?.unwrap_or_default())
}

struct Substitution<'a> {
    lookup: Lookup<'a>,
    room: usize,
}

impl Substitution<'_> {
    fn value(&mut self, template: &Value) -> Result<Option<Value>, ReferenceError> {
        Ok(Some(match template {
            Value::String(text) => return self.text(text),
            Value::Array(items) => (items.iter())
                .filter_map(|item| self.value(item).transpose())
                .collect::<Result<_, _>>()?,
            Value::Object(fields) => {
                let mut filled = serde_json::Map::new();
                for (name, field) in fields {
                    filled.extend(self.value(field)?.map(|value| (name.clone(), value)));
                }
                filled.into()
            }
            other => other.clone(),
        }))
    }

    /// A string that is one reference takes its value's type; within other text it becomes text.
    fn text(&mut self, template: &str) -> Result<Option<Value>, ReferenceError> {
        let pieces = pieces(template);
        let is_whole = pieces.len() == 1;
        let mut text = String::new();
        for piece in pieces {
            match piece {
                Piece::Text(literal) => text.push_str(literal),
                Piece::Reference(reference) => {
                    let value = (self.lookup)(&reference?)?;
                    let written = value.as_ref().map(written).unwrap_or_default();
                    self.room =
                        (self.room.checked_sub(written.len())).ok_or(ReferenceError::TooLarge)?;
                    if is_whole {
                        return Ok(value);
                    }
                    text.push_str(&written);
                }
            }
        }
        Ok(Some(text.into()))
    }
}

pub fn written(value: &Value) -> String {
    (value.as_str()).map_or_else(|| value.to_string(), str::to_owned)
}
