//! A tool's schema, less what servers choke on. Each tool checks its own input in full.

use serde_json::{Map, Value, json};

use crate::model::Api;
use crate::model::dialect::{Dialect, Quirk};

/// llama.cpp writes out a grammar rule for each repeat, and gives up at 2,000 in all.
const MOST_REPEATS: f64 = 100.0;
/// Its rules for a range grow with the digits. A bound past this tells the model nothing.
const LARGEST_NUMBER: f64 = 1e6;

pub fn fitted(schema: &Value, dialect: &Dialect) -> Value {
    let (mut schema, is_plain) = (schema.clone(), dialect.has(Quirk::PlainSchemas));
    loosen(&mut schema, is_plain);
    if let Value::Object(top) = &mut schema
        && (is_plain || dialect.api == Api::Anthropic)
    {
        merge_branches(top);
    }
    schema
}

fn loosen(schema: &mut Value, is_plain: bool) {
    match schema {
        Value::Array(schemas) => schemas.iter_mut().for_each(|it| loosen(it, is_plain)),
        Value::Object(keywords) => keywords.retain(|keyword, value| {
            let is_within = |most| !is_plain && value.as_f64().is_none_or(|n| n.abs() <= most);
            match keyword.as_str() {
                "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties"
                | "maxProperties" => return is_within(MOST_REPEATS),
                "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => {
                    return is_within(LARGEST_NUMBER);
                }
                "pattern" | "format" => return !is_plain,
                // These hold data, and the next hold names: in neither is a key a keyword.
                "const" | "default" | "enum" | "examples" | "dependentRequired" => {}
                "properties" | "patternProperties" | "$defs" | "definitions" => {
                    let named = value.as_object_mut().into_iter().flat_map(Map::values_mut);
                    named.for_each(|it| loosen(it, is_plain));
                }
                _ => loosen(value, is_plain),
            }
            true
        }),
        _ => {}
    }
}

/// Anthropic and OpenAI refuse a whole request for one schema that branches at its top.
fn merge_branches(top: &mut Map<String, Value>) {
    for keyword in ["oneOf", "anyOf", "allOf"] {
        let Some(Value::Array(branches)) = top.shift_remove(keyword) else {
            continue;
        };
        if let Value::Object(merged) = top.entry("properties").or_insert(json!({})) {
            let offered = branches
                .iter()
                .filter_map(|it| it["properties"].as_object());
            for (name, property) in offered.flatten() {
                match merged.get_mut(name) {
                    Some(known) if known != property => {
                        *known = json!({"anyOf": [known.take(), property]})
                    }
                    _ => drop(merged.insert(name.clone(), property.clone())),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(api: Api, schema: Value) -> Value {
        let url = "localhost".parse().unwrap();
        fitted(&schema, &Dialect::presumed(&url, Some(api)))
    }

    #[test]
    fn large_bounds_go_at_any_depth_and_look_alikes_stay() {
        let schema = |text: Value, number: Value| {
            json!({"properties": {
                "maxLength": {"anyOf": [text]},
                "default": {"maxItems": 30, "items": number, "default": {"maxLength": 9000}},
            }})
        };
        let given = schema(
            json!({"minLength": 1, "maxLength": 20_000}),
            json!({"minimum": 0, "maximum": u32::MAX}),
        );
        assert_eq!(
            fit(Api::Chat, given),
            schema(json!({"minLength": 1}), json!({"minimum": 0}))
        );
    }

    #[test]
    fn anthropic_gets_the_properties_of_every_branch() {
        let branch = |kind, name: &str| json!({"properties": {"kind": {"const": kind}, name: {}}});
        let given = json!({"oneOf": [branch("a", "x"), branch("b", "y")]});
        let kind = json!({"anyOf": [{"const": "a"}, {"const": "b"}]});
        assert_eq!(fit(Api::Chat, given.clone()), given);
        assert_eq!(
            fit(Api::Anthropic, given),
            json!({"properties": {"kind": kind, "x": {}, "y": {}}})
        );
    }
}
