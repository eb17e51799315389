use conversation::{
    answer::{Answer, Step, StepState},
    recording::{is_recordable, record},
};
use protocol::CallId;
use serde_json::{Value, json};

fn answer(steps: &[(&str, Value, Value)]) -> Answer {
    let step = |(tool, input, output): &(&str, Value, Value)| Step {
        id: CallId(String::new()),
        tool: (*tool).to_owned(),
        input: input.clone(),
        state: StepState::of_output(output.clone()),
    };
    Answer {
        steps: steps.iter().map(step).collect(),
        ..Answer::default()
    }
}

#[test]
fn a_recording_has_what_was_done_as_the_panel_understood_it() {
    let password = json!({"target": {"role": "textbox", "name": "Kennwort", "secret": true}});
    let run = answer(&[
        ("knowledge_query", json!({}), json!({})),
        (
            "browser_click",
            json!({"index": 1}),
            json!({"error": "declined"}),
        ),
        (
            "browser_type",
            json!({"Index": "[2]", "Text": "hunter2"}),
            password,
        ),
        (
            "plugin_call",
            json!({"name": "my_tool", "input": {"a": 1}}),
            json!({"capability": "My-Tool", "content": ""}),
        ),
    ]);
    assert!(is_recordable(&run));
    let target = json!({"role": "textbox", "name": "Kennwort", "context": ""});
    assert_eq!(
        record(&run)
            .unwrap()
            .workflow("w", |_| true)
            .unwrap()
            .to_value()["steps"],
        json!([
            {"capability": "browser_type", "input": {"text": "{{inputs.kennwort}}", "target": target}},
            {"capability": "My-Tool", "input": {"a": 1}},
        ])
    );
}

#[test]
fn an_answer_that_only_read_or_that_ran_a_workflow_is_not_recordable() {
    let click = ("browser_click", json!({}), json!({}));
    assert!(!is_recordable(&answer(&[(
        "browser_read_page",
        json!({}),
        json!({})
    )])));
    assert!(!is_recordable(&answer(&[
        click,
        ("deploy", json!({}), json!({"workflow": "deploy"}))
    ])));
}
