use serde_json::{Value, json};
use workflow::Workflow;

use crate::drive;

fn deploy() -> Workflow {
    let steps = ["build", "test", "publish"].map(|name| json!({"capability": name}));
    Workflow::parse(&json!({"name": "deploy", "steps": steps})).unwrap()
}

fn with_second_input(input: Value) -> Workflow {
    let inputs = json!({
        "who": {},
        "count": {"type": "integer", "default": 2},
        "note": {"required": false},
    });
    let steps = json!([{"id": "a", "capability": "a"}, {"capability": "b", "input": input}]);
    Workflow::parse(&json!({"name": "w", "inputs": inputs, "steps": steps})).unwrap()
}

#[test]
fn steps_run_in_order_and_stop_at_the_first_failure() {
    let (calls, report) = drive(&deploy(), &Value::Null, |name| match name {
        "test" => Err("2 failed.".into()),
        _ => Ok("ok".into()),
    });
    assert_eq!(calls.len(), 2);
    assert_eq!(
        report.to_string(),
        "Step 1 (build): ok\n\
         The workflow \"deploy\" stopped at step 2 (test): 2 failed.\n\
         Already run: build (step 1)."
    );
}

#[test]
fn no_step_runs_unless_every_capability_is_there() {
    let error = deploy()
        .start(&json!({}), |name| name == "build")
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "No step was run, because nothing provides test (step 2), publish (step 3)."
    );
}

#[test]
fn no_step_runs_with_bad_inputs() {
    for (given, cause) in [
        (json!({}), "the input \"who\" is missing"),
        (
            json!({"who": "a", "count": "x"}),
            "the input \"count\" must be a whole number",
        ),
        (
            json!({"who": "a", "cuont": 1}),
            "it has no input named \"cuont\"",
        ),
        (json!("a"), "the inputs must be a JSON object"),
    ] {
        let error = with_second_input(json!({}))
            .start(&given, |_| true)
            .unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("No step was run, because {cause}.")
        );
    }
}

#[test]
fn a_whole_reference_keeps_its_type_and_one_within_text_becomes_text() {
    let workflow = with_second_input(json!({
        "count": "{{ inputs.count }}",
        "text": "{{inputs.who}} × {{inputs.count}}{{inputs.note}}",
        "absent": "{{inputs.note}}",
        "results": ["{{steps.a.json.items.1}}", "{{steps.1.content}}"],
        "braces": "{{{inputs.count}}} {{name}} {{!inputs.who}}",
    }));
    let result = r#"{"items":[1,{"b":true}]}"#;
    let (calls, _) = drive(&workflow, &json!({"who": "Ada", "count": "3"}), |_| {
        Ok(result.into())
    });
    let expected = json!({
        "count": 3,
        "text": "Ada × 3",
        "results": [{"b": true}, result],
        "braces": "{3} {{name}} {{inputs.who}}",
    });
    assert_eq!(calls[1], expected);
}

#[test]
fn a_substituted_value_is_never_read_for_references() {
    let workflow = with_second_input(json!(["<{{inputs.who}}>", "{{steps.a.content}}"]));
    let inputs = json!({"who": "{{steps.a.content}}"});
    let (calls, _) = drive(&workflow, &inputs, |_| Ok("{{inputs.count}}".into()));
    assert_eq!(
        calls[1],
        json!(["<{{steps.a.content}}>", "{{inputs.count}}"])
    );
}

#[test]
fn a_reference_that_cannot_be_met_fails_its_step_before_the_call() {
    for (input, result, cause) in [
        (
            json!("{{steps.a.json.x}}"),
            "plain".to_owned(),
            "is not JSON",
        ),
        (
            json!("{{steps.a.json.0}}"),
            format!("[{}0]", "0,".repeat(protocol::JSON_VALUES)),
            "more JSON values than the limit",
        ),
        (
            json!("{{steps.a.json.x.y}}"),
            "{}".to_owned(),
            "has no field \"x.y\"",
        ),
        (
            json!(vec!["{{steps.a.content}}"; 9]),
            "x".repeat(1 << 20),
            "more than 8 MiB",
        ),
    ] {
        let workflow = with_second_input(input);
        let (calls, report) = drive(&workflow, &json!({"who": ""}), |_| Ok(result.clone()));
        let failure = report.failure.unwrap();
        assert_eq!((calls.len(), failure.number), (1, 2));
        assert!(failure.cause.contains(cause), "{}", failure.cause);
    }
}
