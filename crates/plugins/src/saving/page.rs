//! `save_markdown`.

use serde_json::{Value, json};

use super::{Format, text};

pub const FORMAT: Format = Format {
    plugin: "save-page",
    summary: "Saves a page or an answer as a Markdown file",
    capability: "save_markdown",
    description: "Save a page or other text as a Markdown file on the user's computer.",
    extension: ".md",
    properties: || {
        json!({
            "content": {"type": "string", "minLength": 1, "description": "The text, in Markdown"},
            "title": {"type": "string"},
            "url": {"type": "string", "description": "Where it came from"},
        })
    },
    required: &["content"],
    compose: |input| Ok(compose(input)),
};

fn compose(input: &Value) -> String {
    // A JSON string is valid YAML, whatever the title holds.
    let fact = |(key, field)| Some(format!("{key}: {}\n", json!(text(input, field)?)));
    let facts = [("title", "title"), ("source", "url")].into_iter();
    let mut page = match String::from_iter(facts.filter_map(fact)) {
        facts if facts.is_empty() => facts,
        facts => format!("---\n{facts}---\n\n"),
    };
    page.push_str(text(input, "content").unwrap_or_default());
    page.extend((!page.ends_with('\n')).then_some('\n'));
    page
}
