use bridge::{
    chat::answer::{Answer, Step, StepState},
    stored::{Reading, read_setting},
    workflows::{
        recording::{capability_output, is_recordable, record},
        replay::{command_in, given, hand_over, shortfall},
        saved::{NameTaken, SavedWorkflow, add},
    },
};
use protocol::CallId;
use serde_json::{Value, json};
use workflow::{State, Workflow};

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

fn sign_in(name: &str) -> Workflow {
    let inputs = json!({"user": {"default": "ada"}, "password": {"secret": true}});
    Workflow::parse(&json!({"name": name, "inputs": inputs, "steps": [{"capability": "a"}]}))
        .unwrap()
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
            capability_output("My-Tool", String::new()),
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

#[test]
fn the_stored_form_is_read_and_a_later_version_is_set_aside() {
    let file = r#"{"name":"w","steps":[{"capability":"a","input":{}}]}"#;
    let stored = json!([{"version": 1, "file": file}, {"version": 2, "file": file}]);
    let reading = read_setting::<Vec<SavedWorkflow>>(Some(&stored));
    assert!(matches!(reading, Reading::Salvaged(_)));
    assert_eq!(json!(reading.into_value()), json!([stored[0]]));
}

#[test]
fn no_two_saved_workflows_share_a_command() {
    let mut list = Vec::new();
    assert_eq!(add(&mut list, sign_in("Sign in")), Ok(()));
    assert_eq!(add(&mut list, sign_in("sign-in")), Err(NameTaken));
}

#[test]
fn merging_loses_no_workflow_and_merging_again_adds_none() {
    let mut list = vec![SavedWorkflow(sign_in("Sign in"))];
    for _ in 0..2 {
        let incoming = ["Sign in", "sign-in", "Other"].map(sign_in);
        bridge::workflows::saved::merge(&mut list, incoming.into());
        let commands: Vec<_> = list.iter().map(SavedWorkflow::command).collect();
        assert_eq!(commands, ["sign-in", "sign-in-2", "other"]);
    }
}

#[test]
fn a_command_is_the_first_word_after_a_slash() {
    assert_eq!(
        command_in(" /Sign-in  ada lovelace\n"),
        Some(("sign-in".into(), "ada lovelace"))
    );
    for message in ["/", "/ a", "/etc/hosts", "a /b"] {
        assert_eq!(command_in(message), None, "{message}");
    }
}

#[test]
fn a_cleared_default_stays_empty_and_a_blank_required_field_is_missing() {
    assert_eq!(
        given(sign_in("w").inputs(), vec![String::new(); 2]),
        json!({"user": ""})
    );
}

#[test]
fn a_text_that_never_came_stops_a_replay() {
    assert!(shortfall(&json!({"appeared": false})).is_some());
    assert_eq!(shortfall(&json!({"changed": false})), None);
}

#[test]
fn the_agent_is_handed_the_steps_left_and_no_secret() {
    let (workflow, given) = (sign_in("w"), json!({"password": "hunter2"}));
    let mut state = workflow.start(&given, |_| true).unwrap();
    let report = loop {
        match state {
            State::Calling(call) => state = call.complete(Err("hunter2 was refused.".into())),
            State::Ended(report) => break report,
        }
    };
    let text = hand_over(&workflow, &given, &report).unwrap();
    assert!(!text.contains("hunter2"), "{text}");
    let handed: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(handed["inputs"]["user"], "ada");
    assert_eq!(handed["steps_left"][0]["capability"], "a");
}
