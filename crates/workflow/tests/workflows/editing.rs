use serde_json::{Value, json};
use workflow::{
    Draft, FormatError, Workflow,
    editing::{Part, PartKind},
};

use crate::drive;

fn draft(file: Value) -> Draft {
    Draft::of(&Workflow::parse(&file).unwrap())
}

fn typing(name: &str) -> (Draft, Part) {
    let input = json!({"target": {"role": "textbox", "name": name}, "text": "Ada"});
    let steps = json!([{"capability": "browser_type", "input": input}]);
    let draft = draft(json!({"name": "w", "description": "a.test", "steps": steps}));
    let value = draft
        .parts(0)
        .into_iter()
        .find(|it| it.kind == PartKind::Value);
    (draft, value.unwrap())
}

#[test]
fn a_result_stays_that_of_its_step_wherever_the_step_goes() {
    let steps = json!([{"capability": "a"}, {"capability": "b"}, {"capability": "c", "input": "{{ steps.2.content }}"}]);
    let mut draft = draft(json!({"name": "w", "steps": steps}));
    draft.remove_step(0);
    let (calls, _) = drive(
        &draft.build().unwrap(),
        &Value::Null,
        |name| Ok(name.into()),
    );
    assert_eq!(calls[1], "b");
    draft.steps.swap(0, 1);
    assert!(matches!(draft.build(), Err(FormatError::InStep(1, _))));
}

#[test]
fn a_value_becomes_an_input_and_a_fixed_text_again() {
    let (mut draft, value) = typing("Guest");
    let before = draft.clone();
    draft.ask_for(&value, "");
    let mut changed = draft.clone();
    changed.inputs[0].set_default("Bo");
    let declared =
        json!({"type": "string", "description": "Guest", "default": "Bo", "recorded": "Ada"});
    assert_eq!(
        changed.build().unwrap().to_value()["inputs"],
        json!({"guest": declared})
    );
    draft.link(&value, None);
    assert_eq!(draft, before);
}

#[test]
fn a_secret_is_not_kept_and_an_early_recording_keeps_its_site() {
    let (mut draft, value) = typing("Password");
    assert_eq!(draft.step_with_secret(), Some(1));
    draft.ask_for(&value, "");
    draft.description = "Signs in".into();
    let workflow = draft.build().unwrap();
    assert!(draft.step_with_secret().is_none() && !json!(workflow).to_string().contains("Ada"));
    assert_eq!(workflow.home().unwrap().as_str(), "a.test");
}
