//! The other keys under which models give an action's arguments.

use serde_json::{Map, Value, json};

/// A parameter, and what else it gets called. An alias that the action has as a parameter of its
/// own keeps that meaning, unless its value is none of that parameter's choices.
const ALIASES: [(&str, &[&str]); 11] = [
    (
        "index",
        &[
            "element",
            "element_index",
            "element_id",
            "target",
            "control",
            "field",
            "id",
            "ref",
            "selector",
            "name",
            "label",
            "button",
            "link",
            "from",
            "source",
            "text",
        ],
    ),
    ("to_index", &["to", "to_element", "destination"]),
    ("text", &["value", "content", "input"]),
    ("options", &["option", "value", "values", "choice", "text"]),
    ("value", &["text", "option", "checked"]),
    ("url", &["address", "href", "link"]),
    ("query", &["text", "search"]),
    ("fields", &["values", "data"]),
    ("file", &["files", "filename", "file_name", "path", "paths"]),
    ("by_x", &["dx", "offset_x"]),
    ("by_y", &["dy", "offset_y"]),
];

/// `arguments` under the keys of `schema`.
pub(crate) fn respelled(arguments: &Value, schema: &Value) -> Value {
    let (Value::Object(given), Some(declared)) = (arguments, schema["properties"].as_object())
    else {
        return arguments.clone();
    };
    let mut given = given.clone();
    for (name, aliases) in ALIASES {
        // Where an action names a file and needs no control, a bare `name` is the file's.
        let is_files_name = declared.contains_key("table");
        let aliases: &[&str] = match name {
            "index" if is_files_name => &["next", "next_index", "element"],
            "file" if is_files_name => &["name", "filename", "file_name"],
            _ => aliases,
        };
        if declared.contains_key(name) && given.get(name).is_none_or(Value::is_null) {
            let is_meant = |alias: &&&str| {
                let value = given.get(**alias);
                value.is_some_and(|value| {
                    declared
                        .get(**alias)
                        .is_none_or(|own| is_no_choice(value, own))
                })
            };
            let value = aliases
                .iter()
                .find(is_meant)
                .and_then(|alias| given.shift_remove(*alias));
            given.extend(value.map(|value| (name.to_owned(), value)));
        }
    }
    if let (Some(fields), Some(list)) = (given.get_mut("fields"), declared.get("fields")) {
        *fields = match &*fields {
            Value::Array(items) => items
                .iter()
                .map(|it| respelled(it, &list["items"]))
                .collect(),
            Value::Object(by_name) if !by_name.contains_key("value") => listed(by_name),
            other => other.clone(),
        };
    }
    given.into()
}

fn is_no_choice(value: &Value, parameter: &Value) -> bool {
    let is_it = |choice: &Value| {
        choice
            .as_str()
            .zip(value.as_str())
            .is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
    };
    parameter["enum"]
        .as_array()
        .is_some_and(|choices| !choices.iter().any(is_it))
}

fn listed(by_name: &Map<String, Value>) -> Value {
    let field = |(name, value)| json!({ "index": name, "value": value });
    by_name.iter().map(field).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::respell;

    #[test]
    fn an_argument_under_another_key_is_given_its_own() {
        for (action, given, meant) in [
            (
                "browser_click",
                json!({"text": "Save"}),
                json!({"index": "Save"}),
            ),
            (
                "browser_click",
                json!({"button": "Save"}),
                json!({"index": "Save"}),
            ),
            (
                "browser_click",
                json!({"text": "Ann", "button": "Right"}),
                json!({"button": "Right", "index": "Ann"}),
            ),
            (
                "browser_type",
                json!({"element": "Name", "value": "Bo"}),
                json!({"index": "Name", "text": "Bo"}),
            ),
            (
                "browser_select",
                json!({"index": 2, "option": "Red"}),
                json!({"index": 2, "options": "Red"}),
            ),
            (
                "browser_fill_form",
                json!({"fields": {"Name": "Bo"}}),
                json!({"fields": [{"index": "Name", "value": "Bo"}]}),
            ),
            (
                "browser_fill_form",
                json!({"fields": [{"field": 1, "text": "Bo"}]}),
                json!({"fields": [{"index": 1, "value": "Bo"}]}),
            ),
        ] {
            assert_eq!(respell(action, &given), meant);
        }
    }

    #[test]
    fn the_text_to_type_is_never_taken_for_the_field() {
        assert_eq!(
            respell("browser_type", &json!({"text": "Bo"})),
            json!({"text": "Bo"})
        );
    }
}
