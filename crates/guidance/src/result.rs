//! A tool's result as a model reads it: whole while it is fresh, and short once it is old.

use actions::is_browser_action;
use serde_json::{Map, Value};

/// Of a retired result, at most. Eighty steps then cost about a quarter of a 100 kB request.
pub const SHORT_BYTES: usize = 400;
const SHORT_TEXT_BYTES: usize = 120;
/// A result's long texts, which a model can ask for again.
const BULK: [&str; 6] = ["elements", "content", "text", "tabs", "options", "fields"];
/// For the words of a step, and for recording a workflow.
pub const FOR_THE_PANEL: [&str; 2] = ["host", "filled_before"];
/// Under this key, a result says what a name or a wrong id in its call was taken to mean.
pub const RESOLVED: &str = "resolved";

pub fn error_of(output: &Value) -> Option<&str> {
    output["error"].as_str().filter(|error| !error.is_empty())
}

/// A result as it came.
pub fn whole(output: &Value) -> String {
    output
        .as_str()
        .map_or_else(|| output.to_string(), str::to_owned)
}

/// A result without what is there for the panel alone. The model knows its own target, unless it
/// gave a name that had to be resolved.
pub fn fresh(tool: &str, output: &Value) -> String {
    let (true, Value::Object(fields)) = (is_browser_action(tool), output) else {
        return whole(output);
    };
    let mut fields = fields.clone();
    let was_resolved = fields.shift_remove(RESOLVED).is_some();
    let trim = |fields: &mut Map<String, Value>| {
        fields.retain(|key, _| match key.as_str() {
            "target" | "to_target" => was_resolved,
            other => !FOR_THE_PANEL.contains(&other),
        });
    };
    trim(&mut fields);
    let filled = fields.get_mut("fields").and_then(Value::as_array_mut);
    (filled.into_iter().flatten())
        .filter_map(Value::as_object_mut)
        .for_each(trim);
    Value::Object(fields).to_string()
}

/// What was done and how it went, within [`SHORT_BYTES`]. It names its target, because the outline
/// that explained the index has gone.
pub fn short(tool: &str, output: &Value) -> String {
    let (true, Value::Object(fields)) = (is_browser_action(tool), output) else {
        return clipped(&whole(output), SHORT_BYTES);
    };
    let mut kept = Map::new();
    for (key, value) in fields {
        match key.as_str() {
            "next_cursor" | RESOLVED => {}
            key if FOR_THE_PANEL.contains(&key) => {}
            "changed" if *value == true => {}
            "target" | "to_target" => {
                let parts =
                    ["name", "context"].map(|part| value[part].as_str().unwrap_or_default());
                kept.insert(
                    key.clone(),
                    parts.join(" | ").trim_matches([' ', '|']).into(),
                );
            }
            // What an action made a page say is its outcome; a page's own text can be read again.
            "elements" if fields.contains_key("changed") && !fields.contains_key("navigated") => {
                let said = said_in(value.as_str().unwrap_or_default());
                kept.extend((!said.is_empty()).then(|| ("showed".to_owned(), said.into())));
            }
            key if BULK.contains(&key) && whole(value).len() > SHORT_TEXT_BYTES => {
                kept.insert("rest".into(), "removed".into());
            }
            _ => _ = kept.insert(key.clone(), value.clone()),
        }
    }
    if kept.is_empty() {
        kept.insert("done".into(), true.into());
    }
    clipped(&abridged(&kept.into()).to_string(), SHORT_BYTES)
}

/// `value` with each long text cut short, as a call's arguments are replayed.
pub fn abridged(value: &Value) -> Value {
    match value {
        Value::String(text) => clipped(text, SHORT_TEXT_BYTES).into(),
        Value::Array(items) => items.iter().map(abridged).collect(),
        Value::Object(fields) => (fields.iter())
            .map(|(key, value)| (key.clone(), abridged(value)))
            .collect(),
        other => other.clone(),
    }
}

/// An outline's lines that are not controls.
fn said_in(outline: &str) -> String {
    let said = outline.lines().filter(|line| !line.starts_with(['[', '(']));
    said.take(3).collect::<Vec<_>>().join("; ")
}

fn clipped(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    format!(
        "{}…",
        &text[..text.floor_char_boundary(bytes - '…'.len_utf8())]
    )
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn clicked() -> Value {
        json!({
            "changed": true,
            "elements": "status \"Saved.\"\n[9] button \"Undo\"",
            "target": {"role": "button", "name": "Save", "context": "Ann"},
            "host": "shop.example",
        })
    }

    #[test]
    fn a_fresh_result_names_its_target_only_if_the_model_did_not() {
        let mut output = clicked();
        assert_eq!(
            fresh("browser_click", &output),
            r#"{"changed":true,"elements":"status \"Saved.\"\n[9] button \"Undo\""}"#
        );
        output[RESOLVED] = json!({"/index": 3});
        assert!(fresh("browser_click", &output).ends_with(r#""name":"Save","context":"Ann"}}"#));
        assert_eq!(fresh("lookup", &clicked()), clicked().to_string());
    }

    #[test]
    fn a_short_result_keeps_the_target_and_what_the_page_said() {
        assert_eq!(
            short("browser_click", &clicked()),
            r#"{"showed":"status \"Saved.\"","target":"Save | Ann"}"#
        );
    }

    #[test]
    fn a_short_result_drops_a_page_and_keeps_its_address() {
        let page = json!({"url": "https://a.example/", "elements": "[1] link \"种子\"\n".repeat(200), "next_cursor": "e1"});
        assert_eq!(
            short("browser_get_elements", &page),
            r#"{"url":"https://a.example/","rest":"removed"}"#
        );
        assert!(short("lookup", &json!("种".repeat(900))).len() <= SHORT_BYTES);
    }
}
