//! Results in the sentences that a small model follows best.

use actions::{Action, BROWSER_PREFIX, Index, dialog::TO_ACCEPT};
use guidance::{Attempt, result};
use serde_json::Value;

use super::action::{UPLOAD, written};
use super::outline::{committing_button, control, spelt_out};
use crate::model::Call;

pub const CLICKED: &str = "Clicked ";
pub const FAILED: &str = "Not done: ";
pub const UNCHANGED: &str = "Nothing changed.";
pub const UNSENT: &str = "Nothing is saved or sent until I click ";
/// Fields that the sentence on the target has covered, or that such a model has no use for.
const UNSAID: [&str; 8] = [
    "target",
    "to_target",
    "checked",
    "value",
    "tab_id",
    "url",
    "elements",
    result::RESOLVED,
];

/// `seen` is what the model has read, oldest first. Give none unless the call is its step's last.
pub fn told(
    Attempt {
        tool,
        input,
        output,
    }: Attempt,
    seen: &[&str],
) -> String {
    if let Some(error) = result::error_of(output) {
        let action = written(&Call::new("", tool, result::abridged(input).to_string()));
        let cause = if error.starts_with("Not run, because") {
            String::new()
        } else {
            renamed(error)
        };
        return format!("{FAILED}{action} {cause}").trim_end().into();
    }
    let (true, Value::Object(fields)) = (actions::is_browser_action(tool), output) else {
        return result::whole(output);
    };
    let (sentence, is_entry) = what_was_done(tool, output);
    let mut lines = Vec::from_iter(sentence);
    for (key, value) in fields {
        let text = value.as_str().unwrap_or_default();
        lines.push(match key.as_str() {
            key if UNSAID.contains(&key) || result::FOR_THE_PANEL.contains(&key) => continue,
            "changed" if *value == true || is_entry || fields.contains_key("dialog") => continue,
            "changed" => UNCHANGED.into(),
            "navigated" => format!("That led to the page {}.", value["title"]),
            "title" => format!("Page {value}."),
            "note" | "dialog" => renamed(text),
            // Marked, so that a page cannot write lines that pass for the user's.
            "text" => format!("> {}", text.replace('\n', "\n> ")),
            _ => format!("{key}: {value}"),
        });
    }
    let field = actions::as_understood(tool, input, &output[result::RESOLVED])
        .and_then(|input| serde_json::from_value::<Index>(input["index"].clone()).ok())
        .filter(|_| is_entry && output["navigated"].is_null());
    lines.extend(news(output["elements"].as_str().unwrap_or_default(), field));
    // A model that has filled in a field tends to think that the task is done.
    let button = field.and_then(|field| committing_button(seen, field));
    lines.extend(button.map(|it| format!("{UNSENT}[{}] {}.", it.index, it.name)));
    lines.join("\n")
}

/// What was done to the target, and whether that was to set a field.
fn what_was_done(tool: &str, output: &Value) -> (Option<String>, bool) {
    let target = &output["target"];
    let row = target
        .get("context")
        .map(|row| format!(" in {row}"))
        .unwrap_or_default();
    let control = format!(
        "{} {}",
        target["role"].as_str().unwrap_or_default(),
        target["name"]
    );
    let (sentence, is_entry) = match (&output["checked"], &output["value"]) {
        _ if target.is_null() => return (None, false),
        (Value::Bool(true), _) => (format!("{control} is now checked."), true),
        (Value::Bool(false), _) => (format!("{control} is now unchecked."), true),
        _ if tool == Action::Click.name() => (format!("{CLICKED}{control}{row}."), false),
        (_, value @ Value::String(_)) => (format!("{control} now holds {value}."), true),
        _ => (format!("Done on {control}."), tool == Action::Type.name()),
    };
    (Some(sentence), is_entry)
}

/// What the page shows, unless that is only the field that was just set, under its heading.
fn news(elements: &str, field: Option<Index>) -> Option<String> {
    let is_known = |line: &str| {
        let is_heading = line.starts_with("heading ") || line.starts_with("group ");
        field.is_some() && (is_heading || control(line).map(|it| it.index) == field)
    };
    (!elements.lines().all(is_known))
        .then(|| format!("The page now shows:\n{}", spelt_out(elements)))
}

/// With the names of tools as this form has them.
fn renamed(sentence: &str) -> String {
    (sentence.replace(Action::GetElements.name(), r#"{"find": words}"#))
        .replace(Action::ReadPage.name(), r#"{"read": "page"}"#)
        .replace(Action::OpenTab.name(), r#"{"visit": url}"#)
        .replace(Action::Upload.name(), UPLOAD)
        .replace(TO_ACCEPT, r#"use {"confirm": element}"#)
        .replace(BROWSER_PREFIX, "")
}
