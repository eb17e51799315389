use serde_json::{Map, Value, json};
use workflow::{Performed, Recording, State, Workflow, target};

/// The input of each step that ran, where every step answers `content`.
fn run(workflow: &Workflow, inputs: &Value, content: &str) -> Vec<Value> {
    let (mut calls, mut state) = (Vec::new(), workflow.start(inputs, |_| true).unwrap());
    loop {
        match state {
            State::Calling(call) => {
                calls.push(call.input.clone());
                state = call.complete(Ok(content.to_owned()));
            }
            State::Ended(report) => {
                assert_eq!(
                    report.failure.is_none(),
                    calls.len() == workflow.steps().len()
                );
                return calls;
            }
        }
    }
}

/// A workflow that was accepted is written as it was read, and starts once its inputs are given.
pub fn file(file: &Value) {
    let Ok(workflow) = Workflow::parse(file) else {
        return;
    };
    assert_eq!(
        Workflow::parse(&workflow.to_value()).as_ref(),
        Ok(&workflow)
    );
    let given = workflow
        .inputs()
        .iter()
        .filter(|input| input.required)
        .map(|input| {
            let samples = [json!(1), json!(true), json!([]), json!({})];
            let value = samples.iter().find_map(|sample| input.kind.accept(sample));
            (input.name.clone(), value.unwrap())
        });
    let inputs = Map::from_iter(given).into();
    for input in run(&workflow, &inputs, r#"{"a": [1, "{{inputs.x}}"]}"#) {
        _ = target::slots(&input);
    }
}

/// No text is mistaken for a reference: not a value given, a step's result, or one recorded.
pub fn text(text: &str) {
    let file = json!({"name": "w", "inputs": {"x": {}}, "steps": [
        {"capability": "a", "input": "{{inputs.x}}"},
        {"capability": "b", "input": "<{{steps.1.content}}>"},
    ]});
    let calls = run(&Workflow::parse(&file).unwrap(), &json!({"x": text}), text);
    assert_eq!(calls, [json!(text), json!(format!("<{text}>"))]);

    let input = json!({"text": text});
    let call = Performed {
        capability: "a".into(),
        input: input.clone(),
        output: actions::Output::Other(Value::Null),
    };
    let recorded = Recording::of(&[call])
        .unwrap()
        .workflow("w", |_| false)
        .unwrap();
    // What looks like a secret becomes an input.
    let secrets = recorded
        .inputs()
        .iter()
        .map(|input| (input.name.clone(), json!(text)));
    assert_eq!(run(&recorded, &Map::from_iter(secrets).into(), ""), [input]);

    self::file(&json!({"name": text, "inputs": {"x": {}}, "steps": [{"capability": "a"}]}));
    self::file(&json!({"name": "w", "inputs": {"x": {}}, "steps": [
        {"capability": "a", "id": "b"},
        {"capability": "a", "input": [text]},
    ]}));
}
