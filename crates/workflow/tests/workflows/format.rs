use serde_json::{Value, json};
use workflow::{MAX_NAME, MAX_STEPS, SCHEMA, Workflow, command_of};

fn check(file: Value, message: &str) {
    let error = Workflow::parse(&file).unwrap_err().to_string();
    assert!(error.starts_with(message), "{error}");
}

fn second_step(step: Value) -> Value {
    json!({"name": "w", "steps": [{"id": "first", "capability": "a"}, step]})
}

#[test]
fn a_broken_file_is_refused_with_the_place_and_the_cause() {
    check(json!([]), "it must be a JSON object");
    check(json!({"steps": []}), "\"name\" is missing");
    check(json!({"name": "??"}), "\"name\" must be at most 64");
    check(json!({"name": "w"}), "\"steps\" is missing");
    check(
        json!({"name": "w", "steps": []}),
        "\"steps\" must be a list",
    );
    let steps = vec![json!({"capability": "a"}); MAX_STEPS + 1];
    check(
        json!({"name": "w", "steps": steps}),
        "it has 101 steps, and the limit is 100",
    );
    for (step, message) in [
        (json!("b"), "it must be a JSON object"),
        (json!({"input": {}}), "\"capability\" is missing"),
        (json!({"capability": 1}), "\"capability\" must be a string"),
        (
            json!({"capability": "b", "args": {}}),
            "\"args\" is not a field",
        ),
        (
            json!({"capability": "b", "id": "first"}),
            "an earlier step already has",
        ),
        (
            json!({"capability": "b", "id": "7"}),
            "\"id\" must be one word",
        ),
    ] {
        check(second_step(step), &format!("step 2: {message}"));
    }
    for (input, message) in [
        (json!({"type": "date"}), "\"type\" must be string, "),
        (
            json!({"type": "integer", "default": 1.5}),
            "\"default\" must be a whole",
        ),
        (
            json!({"secret": true, "default": "x"}),
            "\"default\" must be left out",
        ),
    ] {
        check(
            json!({"name": "w", "inputs": {"n": input}}),
            &format!("input \"n\": {message}"),
        );
    }
}

#[test]
fn a_reference_must_name_a_declared_input_or_an_earlier_step() {
    for (text, message) in [
        ("{{inputs.who}}", "it refers to the input \"who\""),
        ("{{steps.2.content}}", "it refers to the step \"2\""),
        ("{{steps.0.content}}", "it refers to the step \"0\""),
        ("{{steps.first}}", "{{steps.first}} is not a reference"),
        ("{{inputs.a + 1}}", "{{inputs.a + 1}} is not a reference"),
        ("é {{inputs.a", "{{inputs.a is not a reference"),
    ] {
        let step = json!({"capability": "b", "input": {"deep": [text]}});
        check(second_step(step), &format!("step 2: {message}"));
    }
}

#[test]
fn a_workflow_is_written_as_it_is_read_and_is_one_tool() {
    let file = json!({
        "name": "greet",
        "description": "Greets.",
        "inputs": {
            "who": {"type": "string", "description": "A name", "secret": true},
            "times": {"type": "integer", "default": 2},
            "loud": {"type": "boolean", "required": false},
        },
        "steps": [{"id": "hi", "capability": "hello", "input": {"name": "{{inputs.who}}"}}],
    });
    let workflow: Workflow = serde_json::from_value(file.clone()).unwrap();
    assert_eq!(json!(workflow), file);
    assert_eq!(
        workflow.tool_description(),
        "Greets.\nRuns the workflow \"greet\", whose steps are: hello."
    );
    assert_eq!(
        workflow.input_schema(),
        json!({"type": "object", "required": ["who"], "properties": {
            "who": {"type": "string", "description": "A name"},
            "times": {"type": "integer", "default": 2},
            "loud": {"type": "boolean"},
        }})
    );
}

#[test]
fn the_schema_states_the_limits_that_are_enforced() {
    let schema: Value = serde_json::from_str(SCHEMA).unwrap();
    assert_eq!(schema["properties"]["steps"]["maxItems"], MAX_STEPS);
    assert_eq!(schema["properties"]["name"]["maxLength"], MAX_NAME);
}

#[test]
fn a_command_is_one_word_in_any_script() {
    assert_eq!(command_of(" /Weekly  report! "), "weekly-report");
    assert_eq!(command_of("填写 表单"), "填写-表单");
}
