//! Whether a reply has the shape of a recorded one.

use std::mem::discriminant;

use serde_json::Value;

/// Recorded fields that this station leaves out: a provider's raw token counts, and a rich-text
/// editor's copy of a note.
const LEFT_OUT: [&str; 4] = [
    "raw",
    "inputTokenDetails",
    "outputTokenDetails",
    "content_json",
];
/// Fields that may be empty here: suggested prompts, and a profile's lifetime statistics.
const MAY_BE_EMPTY: [&str; 2] = [".capabilities", ".profiles[1].usage"];

/// Every recorded field must be in `ours` with the same JSON type; `ours` may add fields.
pub fn differences(recorded: &Value, ours: &Value, at: &str) -> Vec<String> {
    match (recorded, ours) {
        _ if recorded.is_null() || MAY_BE_EMPTY.iter().any(|field| at.ends_with(field)) => {
            Vec::new()
        }
        (Value::Object(recorded), Value::Object(ours)) => recorded
            .iter()
            .filter(|(key, _)| !LEFT_OUT.contains(&key.as_str()))
            .flat_map(|(key, value)| match ours.get(key) {
                Some(ours) => differences(value, ours, &format!("{at}.{key}")),
                None => vec![format!("{at}.{key} is missing")],
            })
            .collect(),
        (Value::Array(recorded), Value::Array(ours)) if ours.is_empty() && !recorded.is_empty() => {
            vec![format!("{at} is empty")]
        }
        (Value::Array(recorded), Value::Array(ours)) => {
            let pairs = recorded.iter().zip(ours).enumerate();
            pairs
                .flat_map(|(n, (recorded, ours))| {
                    differences(recorded, ours, &format!("{at}[{n}]"))
                })
                .collect()
        }
        _ if discriminant(recorded) == discriminant(ours) => Vec::new(),
        _ => vec![format!("{at} is {ours}, where {recorded} was recorded")],
    }
}

#[test]
fn a_missing_field_a_changed_type_and_an_empty_list_are_differences() {
    let recorded = serde_json::json!({"a": "1", "b": null, "c": [1], "d": [{"e": 1}]});
    let ours = serde_json::json!({"a": 1, "c": [], "d": [{"e": 2, "extra": true}]});
    assert_eq!(
        differences(&recorded, &ours, ""),
        [
            ".a is 1, where \"1\" was recorded",
            ".b is missing",
            ".c is empty"
        ]
    );
}
