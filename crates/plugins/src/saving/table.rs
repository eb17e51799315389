//! `save_csv`.

use serde_json::{Value, json};

use super::Format;

pub const FORMAT: Format = Format {
    plugin: "save-table",
    summary: "Saves a table as a CSV file",
    capability: "save_csv",
    description: "Save a table as a CSV file on the user's computer.",
    extension: ".csv",
    properties: || {
        json!({"rows": {
            "description": "The rows, headings first",
            "type": "array",
            "minItems": 1,
            "items": {"type": "array", "items": {"type": ["string", "number", "boolean", "null"]}},
        }})
    },
    required: &["rows"],
    compose: |input| Ok(compose(&input["rows"])),
};

fn compose(rows: &Value) -> String {
    let rows = items(rows).map(|row| Vec::from_iter(items(row).map(cell)));
    spreadsheet::csv_marked_if_needed(&Vec::from_iter(rows))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string().trim_end_matches(".0").to_owned(),
    }
}
