use actions::TabId;
use serde_json::{Value, json};
use workflow::demonstration::Demonstration;

/// The workflow of these deeds, each a tab, an address, an act and the name of its control.
fn saved(deeds: &[(i32, &str, Value, &str)]) -> Value {
    let mut demonstration = Demonstration::new([TabId(1), TabId(2)]);
    for (tab, path, act, name) in deeds {
        let control = json!({"id": name.len(), "role": "textbox", "name": name});
        let deed = json!({"url": format!("https://a.test{path}"), "is_top": true, "act": act, "control": control});
        demonstration.note(TabId(*tab), serde_json::from_value(deed).unwrap());
    }
    json!(
        demonstration
            .recording()
            .unwrap()
            .workflow("w", |_| false)
            .unwrap()
    )
}

fn actions(file: &Value) -> String {
    let steps = file["steps"].as_array().unwrap().iter();
    Vec::from_iter(steps.map(|it| &it["capability"].as_str().unwrap()["browser_".len()..]))
        .join(" ")
}

fn click() -> Value {
    json!({"kind": "click", "is_right": false, "modifiers": []})
}

fn arrive(is_first: bool) -> Value {
    json!({"kind": "arrive", "is_referred": false, "is_first": is_first})
}

#[test]
fn only_an_address_that_the_user_gave_is_a_step_and_the_first_is_the_start() {
    let file = saved(&[
        (1, "/home", arrive(false), ""),
        (1, "/list", arrive(false), ""),
        (1, "/list", click(), "Open"),
        (1, "/list", json!({"kind": "leave"}), ""),
        (1, "/item", arrive(false), ""),
        (1, "/item", click(), "Like"),
        (2, "/glance", arrive(false), ""),
        (1, "/typed", arrive(false), ""),
        (1, "/typed", click(), "Go"),
        (3, "/linked", arrive(true), ""),
        (3, "/linked", click(), "Read"),
    ]);
    assert_eq!(file["start"], "https://a.test/list");
    assert_eq!(
        actions(&file),
        "click click navigate click switch_tab click"
    );
    assert_eq!(
        file["steps"][4]["input"]["tab_id"],
        "{{steps.4.json.new_tab.tab_id}}"
    );
}

#[test]
fn a_dismissed_question_takes_its_click_back_and_a_secret_answer_is_not_kept() {
    let answer =
        |question, answer: Value| json!({"kind": "answer", "question": question, "answer": answer});
    let file = saved(&[
        (1, "/", click(), "Delete"),
        (1, "/", answer("Sure?", Value::Null), ""),
        (1, "/", json!({"kind": "type", "text": "A"}), "Name"),
        (1, "/", json!({"kind": "type", "text": "Al"}), "Name"),
        (1, "/", json!({"kind": "press", "key": "Enter"}), "Name"),
        (1, "/", answer("Your password", "hunter2".into()), ""),
    ]);
    assert_eq!(actions(&file), "type press_key");
    assert_eq!(file["steps"][0]["input"]["text"], "Al");
    assert_eq!(file["inputs"]["accept_dialog"]["secret"], true);
    assert!(!file.to_string().contains("hunter2"));
}
