use extension_state::stored::{
    Reading, aside_key, aside_origin, read_legacy, read_registry, read_setting,
};
use serde_json::{Value, json};

use crate::*;

fn stored_pair() -> Value {
    json!(after([sign_in(A, "a"), sign_in(B, "b")]))
}

#[test]
fn the_registry_of_release_0_1_is_read_whole_and_written_back_the_same() {
    let fixture: Value = serde_json::from_str(include_str!(
        "../../../../e2e/stations/fixtures/storage-0.1.json"
    ))
    .unwrap();
    let stored = &fixture["local"]["stations"];
    let Reading::Whole(registry) = read_registry(stored) else {
        panic!("it was not read whole")
    };
    assert_eq!(json!(registry), *stored);
}

#[test]
fn fields_that_another_release_added_survive_a_change() {
    let mut stored = stored_pair();
    stored["version"] = json!(1);
    stored["stations"][0]["colour"] = json!("green");
    let mut registry = read_registry(&stored).into_value();
    registry.apply(Change::SignOut { id: id(A) });
    stored["stations"][0]["auth"] = Value::Null;
    assert_eq!(json!(registry), stored);
}

#[test]
fn a_missing_name_or_a_dangling_active_id_is_no_damage() {
    let stored = json!({"stations": [{"id": id(A), "baseUrl": A}], "activeId": "st-gone"});
    assert_eq!(read_registry(&stored), Reading::Whole(after([add(A, "")])));
}

#[test]
fn one_broken_entry_costs_only_that_entry() {
    let twin = |field: &str, value: &str| {
        let mut entry = stored_pair()["stations"][0].take();
        entry[field] = json!(value);
        entry
    };
    let unusable = json!({"id": "x", "baseUrl": "javascript:x"});
    for broken in [
        Value::Null,
        json!(7),
        unusable,
        twin("id", "other"),
        twin("baseUrl", "https://other.test"),
    ] {
        let mut stored = stored_pair();
        stored["stations"].as_array_mut().unwrap().insert(1, broken);
        assert_eq!(
            read_registry(&stored),
            Reading::Salvaged(after([sign_in(A, "a"), sign_in(B, "b")]))
        );
    }
}

#[test]
fn broken_tokens_cost_only_that_sign_in() {
    let mut stored = stored_pair();
    stored["stations"][0]["auth"]["accessToken"] = json!(7);
    assert_eq!(
        read_registry(&stored),
        Reading::Salvaged(after([add(A, ""), sign_in(B, "b")]))
    );
}

#[test]
fn a_newer_or_shapeless_registry_is_never_taken_for_a_whole_one() {
    let mut newer = stored_pair();
    newer["version"] = json!(2);
    assert_eq!(
        read_registry(&newer),
        Reading::Salvaged(after([sign_in(A, "a"), sign_in(B, "b")]))
    );
    for stored in [json!("text"), json!([]), json!({}), json!({"stations": 3})] {
        assert_eq!(
            read_registry(&stored),
            Reading::Salvaged(Registry::default()),
            "{stored}"
        );
    }
}

#[test]
fn the_older_single_sign_in_becomes_the_active_station() {
    let mut stored = json!(pair("a"));
    stored["baseUrl"] = json!(format!("{A}/"));
    assert_eq!(
        read_legacy(&stored),
        Reading::Whole(after([sign_in(A, "a")]))
    );
    assert_eq!(
        read_legacy(&json!({"baseUrl": A})),
        Reading::Salvaged(after([add(A, "")]))
    );
    assert_eq!(
        read_legacy(&json!(5)),
        Reading::Salvaged(Registry::default())
    );
}

#[test]
fn a_setting_falls_back_to_its_default_and_a_list_to_its_readable_entries() {
    let read = |stored: Value| read_setting::<Vec<u8>>(Some(&stored));
    assert_eq!(read(json!([1, 2])), Reading::Whole(vec![1, 2]));
    assert_eq!(read(Value::Null), Reading::Whole(vec![]));
    assert_eq!(read(json!([1, "two", 3])), Reading::Salvaged(vec![1, 3]));
    assert_eq!(read(json!({"version": 2})), Reading::Salvaged(vec![]));
}

#[test]
fn a_setting_with_fields_from_a_newer_release_is_used_and_set_aside() {
    let read =
        |stored: Value| read_setting::<Vec<extension_state::prompts::SavedPrompt>>(Some(&stored));
    let Reading::Whole(known) = read(json!([{"name": "a", "text": "b"}])) else {
        panic!("today's prompts were set aside")
    };
    let newer = json!([{"name": "a", "text": "b", "shortcut": "Alt+1"}]);
    assert_eq!(read(newer), Reading::Salvaged(known));
}

#[test]
fn a_value_that_was_set_aside_remembers_its_key() {
    assert_eq!(aside_origin(&aside_key("drafts:st-1", 1234)), "drafts:st-1");
}

#[test]
fn a_saved_workflow_is_read_and_a_later_version_is_set_aside() {
    let file = r#"{"name":"w","steps":[{"capability":"a","input":{}}]}"#;
    let stored = json!([{"version": 1, "file": file}, {"version": 2, "file": file}]);
    let reading = read_setting::<Vec<workflow::saved::SavedWorkflow>>(Some(&stored));
    assert!(matches!(reading, Reading::Salvaged(_)));
    assert_eq!(json!(reading.into_value()), json!([stored[0]]));
}

#[test]
fn of_an_origin_saved_under_two_spellings_the_one_that_is_signed_in_stays() {
    let stored = json!({"activeId": "long", "stations": [
        {"id": "short", "baseUrl": "https://a.test", "auth": null},
        {"id": "long", "baseUrl": "https://a.test:443", "auth": pair("a")},
    ]});
    let registry = read_registry(&stored).into_value();
    assert_eq!(registry.stations.len(), 1);
    assert_eq!(registry.active().unwrap().auth, Some(pair("a")));
}
