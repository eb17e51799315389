use actions::{Action, Call, SaveRequest, descriptors};
use serde_json::{Value, json};

#[test]
fn the_manual_lists_every_action_as_the_table_has_it() {
    let manual = include_str!("../../../../docs/actions.md");
    let row = |action: &actions::Action| {
        let schema = action.schema();
        let is_required = |name: &String| {
            schema["required"]
                .as_array()
                .is_some_and(|all| all.contains(&json!(name)))
        };
        let names = schema["properties"].as_object().unwrap().keys();
        let names: Vec<_> = names
            .map(|name| format!("`{name}{}`", if is_required(name) { "" } else { "?" }))
            .collect();
        format!(
            "| `{}` | {:?} | {} |",
            action.name(),
            action.class(),
            names.join(", ")
        )
    };
    let rows = manual
        .lines()
        .filter(|line| line.starts_with("| `browser_") || line.starts_with("| `save_"));
    let without_result = |line: &str| line.split_inclusive('|').take(4).collect::<String>();
    assert_eq!(
        rows.map(without_result).collect::<Vec<_>>(),
        Action::ALL.iter().map(row).collect::<Vec<_>>()
    );
}

#[test]
fn every_descriptor_is_one_that_stations_and_model_servers_accept() {
    for action in descriptors() {
        assert!(
            action
                .name
                .bytes()
                .all(|b| b.is_ascii_lowercase() || b == b'_')
        );
        assert!((1..2000).contains(&action.description.len()));
        assert_eq!(action.parameters["type"], "object");
        let schema = action.parameters.to_string();
        for unportable in ["$ref", "anyOf", "allOf", "null", "\"format\""] {
            assert!(!schema.contains(unportable), "{schema}");
        }
    }
}

#[test]
fn what_a_model_plainly_meant_is_accepted() {
    let fields = json!({ "fields": [{ "index": 1, "value": "true" }] });
    for (name, sloppy, clean) in [
        ("browser_list_tabs", Value::Null, json!({})),
        (
            "browser_click",
            json!({ "index": "[3]", "tab_id": null, "why": "x" }),
            json!({ "index": 3 }),
        ),
        (
            "browser_click",
            json!("{\"index\": 3.0, \"tabId\": \"7\"}"),
            json!({ "index": 3, "tab_id": 7 }),
        ),
        (
            "browser_type",
            json!({ "index": 1, "text": 42, "press_enter": "True" }),
            json!({ "index": 1, "text": "42", "press_enter": true }),
        ),
        (
            "browser_scroll",
            json!({ "direction": " DOWN", "index": "" }),
            json!({ "direction": "down" }),
        ),
        (
            "browser_select",
            json!({ "index": 1, "options": "2024" }),
            json!({ "index": 1, "options": ["2024"] }),
        ),
        (
            "browser_fill_form",
            json!({ "fields": "[{\"index\": \"1\", \"value\": true}]" }),
            fields,
        ),
    ] {
        assert_eq!(
            Call::parse(name, &sloppy).unwrap(),
            Call::parse(name, &clean).unwrap()
        );
    }
}

#[test]
fn an_error_names_the_argument_and_what_it_takes() {
    for (name, arguments, error) in [
        ("browser_fly", json!({}), "no action named \"browser_fly\""),
        (
            "browser_click",
            json!([3]),
            "`arguments` must be a JSON object",
        ),
        (
            "browser_click",
            json!({ "index": -1 }),
            "`index` must be a whole number",
        ),
        (
            "browser_click",
            json!({ "index": 1.5 }),
            "`index` must be a whole number",
        ),
        (
            "browser_wait",
            json!({ "seconds": "NaN" }),
            "`seconds` must be a number",
        ),
        (
            "browser_scroll",
            json!({ "direction": "in" }),
            "one of up, down, left, right",
        ),
        (
            "browser_type",
            json!({ "index": 1, "text": "x".repeat(100_001) }),
            "at most 100000 characters",
        ),
        (
            "browser_fill_form",
            json!({ "fields": [] }),
            "a list of 1 to 100 items",
        ),
        (
            "browser_fill_form",
            json!({ "fields": [{ "index": 1 }] }),
            "`fields[0].value` is missing",
        ),
        (
            "save_to_knowledge",
            json!({ "mode": "create", "content": "x", "scope": "all" }),
            "one of personal, team",
        ),
    ] {
        let message = Call::parse(name, &arguments).unwrap_err().to_string();
        assert!(message.contains(error), "{message}");
    }
}

#[test]
fn a_save_is_personal_unless_it_says_otherwise_and_needs_its_document() {
    let request = |arguments| match Call::parse("save_to_knowledge", &arguments).unwrap() {
        Call::Save(save) => SaveRequest::try_from(save).map(|request| json!(request)),
        other => panic!("{other:?}"),
    };
    assert_eq!(
        request(json!({ "mode": "create", "title": "T", "content": "c" })).unwrap()["scope"],
        "personal"
    );
    assert!(request(json!({ "mode": "append", "title": "T", "content": "c" })).is_err());
}
