use actions::Output;
use serde_json::{Value, json};
use workflow::{
    State, Workflow,
    history::{Ending, KeptRun, MAX_RUNS, keep},
    replay::{command_in, given, hand_over, shortfall},
    saved::{NameTaken, SavedWorkflow, put},
};

fn sign_in(name: &str) -> Workflow {
    let inputs = json!({"user": {"default": "ada"}, "password": {"secret": true}});
    Workflow::parse(&json!({"name": name, "inputs": inputs, "steps": [{"capability": "a"}]}))
        .unwrap()
}

#[test]
fn no_two_saved_workflows_share_a_command() {
    let mut list = Vec::new();
    assert_eq!(put(&mut list, None, sign_in("Sign in")), Ok(()));
    assert_eq!(
        put(&mut list, None, sign_in("sign-in")),
        Err(NameTaken::ByAnother)
    );
}

#[test]
fn merging_loses_no_workflow_and_merging_again_adds_none() {
    let mut list = vec![SavedWorkflow(sign_in("Sign in"))];
    for _ in 0..2 {
        let incoming = ["Sign in", "sign-in", "Other"].map(sign_in);
        workflow::saved::merge(&mut list, incoming.into(), &Default::default());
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
    assert!(shortfall(&Value::Null, &Output::Appeared { appeared: false }).is_some());
    assert_eq!(
        shortfall(&Value::Null, &Output::Outcome(Box::default())),
        None
    );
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

#[test]
fn a_command_of_the_panel_is_not_given_to_a_workflow() {
    assert_eq!(
        put(&mut Vec::new(), None, sign_in("Summarize!")),
        Err(NameTaken::ByPanel)
    );
    assert_eq!(sign_in("Summarize").command(), "summarize-workflow");
}

#[test]
fn a_hand_over_has_the_results_so_far() {
    let file = json!({"name": "w", "steps": [{"capability": "a"}, {"capability": "b"}]});
    let workflow = Workflow::parse(&file).unwrap();
    let perform = |name: &str| {
        if name == "a" {
            Ok("ticket 7".into())
        } else {
            Err("No.".into())
        }
    };
    let (_, report) = crate::drive(&workflow, &Value::Null, perform);
    let handed: Value = hand_over(&workflow, &Value::Null, &report)
        .unwrap()
        .parse()
        .unwrap();
    assert_eq!(handed["steps_done"][0]["result"], "ticket 7");
}

#[test]
fn the_history_has_the_latest_runs_once_each_and_no_secret() {
    let given = json!({"user": "bo", "password": "hun\"ter2"});
    let mut list = Vec::new();
    for began in (0..60).chain([59]) {
        let ending = Ending::Failed {
            cause: "hun\"ter2 is wrong".into(),
        };
        keep(
            &mut list,
            KeptRun::new(began, &sign_in("w"), &given, &[given.to_string()], ending),
        );
    }
    assert_eq!((list.len(), list[0].began), (MAX_RUNS, 10));
    assert_eq!(json!(list[0].inputs), json!({"user": "bo"}));
    assert!(!json!(list).to_string().contains("ter2"));
}

#[test]
fn an_early_recording_has_its_site_in_its_description() {
    let home = |description, first: &str| {
        let steps =
            json!([{"capability": first, "input": {"url": "u"}}, {"capability": "browser_click"}]);
        let file = json!({"name": "w", "description": description, "steps": steps});
        Workflow::parse(&file).unwrap().home().map(String::from)
    };
    assert_eq!(
        home("a.test:81", "browser_wait").as_deref(),
        Some("a.test:81")
    );
    assert_eq!(home("a.test", "browser_open_tab"), None);
    for prose in ["Deploys.", "Orders seeds on a.test", "Cleanup"] {
        assert_eq!(home(prose, "browser_wait"), None);
    }
}
