//! Puts tool calls together from the fragments that servers stream, each in its own way.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::json;

const NAME_CHARS: usize = 64;

#[derive(Debug, Default, Deserialize)]
pub struct Fragment {
    index: Option<i64>,
    id: Option<String>,
    function: Option<FunctionFragment>,
    #[serde(flatten)]
    extra: Map<String, Value>,
}

#[derive(Debug, Default, Deserialize)]
struct FunctionFragment {
    name: Option<String>,
    /// A piece of JSON text, or from some servers the parsed object.
    #[serde(default)]
    arguments: Value,
    #[serde(flatten)]
    extra: Map<String, Value>,
}

#[derive(Debug, Default, Clone)]
pub struct Call {
    /// Empty when the server gave none.
    pub id: String,
    pub name: String,
    pub arguments: String,
    pub(super) index: Option<i64>,
    /// Fields that we do not know and must send back, such as Gemini's `thought_signature`.
    extra: Map<String, Value>,
    function_extra: Map<String, Value>,
    extra_bytes: usize,
}

impl Call {
    /// A call that no server streamed in this turn. `arguments` is JSON text.
    pub fn new(
        id: impl Into<String>,
        name: impl Into<String>,
        arguments: impl Into<String>,
    ) -> Self {
        Self {
            id: id.into(),
            name: name.into(),
            arguments: arguments.into(),
            ..Self::default()
        }
    }

    /// The arguments, if they are a JSON object.
    pub fn input(&self) -> Option<Value> {
        let parsed = match self.arguments.trim() {
            "" | "null" => json!({}),
            text => json::parse(text.as_bytes()).ok()?,
        };
        match parsed {
            Value::String(encoded_twice) => json::parse(encoded_twice.as_bytes()).ok(),
            other => Some(other),
        }
        .filter(Value::is_object)
    }

    /// Ollama refuses a history whose arguments do not parse.
    pub fn replayed_input(&self) -> Value {
        self.input().unwrap_or(json!({}))
    }

    /// OpenAI and Anthropic refuse a history in which a model made up a name that no tool could have.
    pub fn replayed_name(&self) -> String {
        let allowed = |c: char| {
            if c.is_ascii_alphanumeric() || c == '-' {
                c
            } else {
                '_'
            }
        };
        match self.name.as_str() {
            "" => "unnamed".into(),
            name => name.chars().take(NAME_CHARS).map(allowed).collect(),
        }
    }

    /// The call as it is replayed in a chat completion.
    pub fn to_wire(&self) -> Value {
        let mut function = self.function_extra.clone();
        function.insert("name".into(), json!(self.replayed_name()));
        function.insert("arguments".into(), json!(self.replayed_input().to_string()));
        let mut call = self.extra.clone();
        call.insert("id".into(), json!(self.id));
        call.insert("type".into(), json!("function"));
        call.insert("function".into(), Value::Object(function));
        Value::Object(call)
    }

    /// All that it holds, in bytes.
    pub(super) fn size(&self) -> usize {
        self.id.len() + self.name.len() + self.arguments.len() + self.extra_bytes
    }

    fn is_complete(&self) -> bool {
        self.arguments.trim_end().ends_with('}') && self.input().is_some()
    }
}

/// Adds `fragment` to the call that it continues, or starts one. Returns that call's position.
pub fn absorb(calls: &mut Vec<Call>, fragment: Fragment) -> usize {
    let id = fragment.id.unwrap_or_default();
    let function = fragment.function.unwrap_or_default();
    let name = function.name.unwrap_or_default();
    let arguments = match function.arguments {
        Value::Null => String::new(),
        Value::String(text) => text,
        parsed => parsed.to_string(),
    };
    let continued = calls.iter().rposition(|call| {
        let same_index =
            fragment.index.is_none() || call.index.is_none() || call.index == fragment.index;
        same_index && (id.is_empty() || call.id == id)
    });
    // With no id to go by, a name that follows a whole call starts the next one.
    let starts_another = |call: &Call| {
        let repeats_name = name == call.name && arguments.is_empty() && fragment.index.is_some();
        id.is_empty() && !name.is_empty() && !repeats_name && call.is_complete()
    };
    let position = continued
        .filter(|at| !starts_another(&calls[*at]))
        .unwrap_or_else(|| {
            calls.push(Call {
                id,
                index: fragment.index,
                ..Call::default()
            });
            calls.len() - 1
        });
    let call = &mut calls[position];
    if call.name != name {
        call.name += &name;
    }
    call.arguments += &arguments;
    call.extra_bytes += keep(&mut call.extra, fragment.extra);
    call.extra_bytes += keep(&mut call.function_extra, function.extra);
    position
}

/// Adds the fields that are set, and returns the size of those that are not mere repeats.
fn keep(kept: &mut Map<String, Value>, fields: Map<String, Value>) -> usize {
    let mut bytes = 0;
    for (name, value) in fields {
        if !value.is_null() && kept.get(&name) != Some(&value) {
            bytes += name.len() + value.to_string().len();
            kept.insert(name, value);
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    type Row = (Option<i64>, &'static str, &'static str, &'static str);

    #[track_caller]
    fn check(fragments: &[Row], expected: &[(&str, &str)]) {
        let mut calls = Vec::new();
        for (index, id, name, arguments) in fragments {
            let wire = json!({"index": index, "id": id, "function": {"name": name, "arguments": arguments}});
            absorb(&mut calls, serde_json::from_value(wire).unwrap());
        }
        let found: Vec<_> = calls
            .iter()
            .map(|call| (call.name.as_str(), call.arguments.as_str()))
            .collect();
        assert_eq!(found, expected);
    }

    #[test]
    fn interleaved_calls_are_told_apart_by_index() {
        check(
            &[
                (Some(0), "a", "f", "{"),
                (Some(1), "b", "g", "["),
                (Some(0), "", "", "}"),
                (Some(1), "", "", "]"),
            ],
            &[("f", "{}"), ("g", "[]")],
        );
    }

    #[test]
    fn one_id_on_two_indexes_is_two_calls() {
        check(
            &[(Some(0), "a", "f", "{}"), (Some(1), "a", "f", "{}")],
            &[("f", "{}"), ("f", "{}")],
        );
    }

    #[test]
    fn whole_calls_with_no_id_or_index_stay_apart() {
        check(
            &[(None, "", "f", "{}"), (None, "", "f", "{}")],
            &[("f", "{}"), ("f", "{}")],
        );
    }

    #[test]
    fn a_name_repeated_in_every_fragment_counts_once() {
        check(
            &[
                (Some(0), "a", "f", "{"),
                (Some(0), "a", "f", "}"),
                (Some(0), "", "f", ""),
            ],
            &[("f", "{}")],
        );
    }
}
