use actions::Output;
use serde_json::{Value, json};
use workflow::{
    Performed, Recording, Workflow,
    repair::{Change, HandedOver, Repair},
};

/// A click on a button of this name, or else typing.
fn parts(name: &str, text: Option<&str>, context: &str) -> (&'static str, Value, Value) {
    let target = |role| json!({"role": role, "name": name, "context": context});
    match text {
        Some(text) => ("browser_type", target("textbox"), json!({"text": text})),
        None => ("browser_click", target("button"), json!({})),
    }
}

/// What comes of a run with Bo as its guest, which stopped after so many steps.
fn repair(done: usize, finish: &[(&str, Option<&str>, &str)]) -> Option<Repair> {
    let steps = [
        ("Guest", Some("{{inputs.guest}}"), ""),
        ("Town", Some("Oslo"), ""),
        ("PIN", Some("{{inputs.pin}}"), ""),
        ("Book", None, "For Ada"),
    ];
    let steps = steps.map(|(name, text, context)| {
        let (capability, target, mut input) = parts(name, text, context);
        input["target"] = target;
        json!({"capability": capability, "input": input})
    });
    let inputs = json!({"guest": {"default": "Ada"}, "pin": {"secret": true}});
    let workflow =
        Workflow::parse(&json!({"name": "w", "inputs": inputs, "steps": steps})).unwrap();
    let calls = finish.iter().map(|&(name, text, context)| {
        let (capability, target, mut input) = parts(name, text, context);
        input["index"] = 1.into();
        Performed {
            capability: capability.into(),
            input,
            output: Output::from_wire(&json!({"target": target})),
        }
    });
    let handed = HandedOver {
        workflow,
        inputs: json!({"guest": "Bo", "pin": "4711"}),
        done,
    };
    handed.repair(&Recording::of(&Vec::from_iter(calls)).unwrap())
}

fn changes(repair: &Repair) -> String {
    let word = |(change, step): &(Change, workflow::Step)| {
        let sign = ["", "+", "-"][*change as usize];
        format!("{sign}{}", step.input["target"]["name"].as_str().unwrap())
    };
    Vec::from_iter(repair.changes.iter().map(word)).join(" ")
}

#[test]
fn a_renamed_field_keeps_its_input_and_a_secret_that_the_user_entered_keeps_its_step() {
    let found = repair(
        0,
        &[
            ("Name", Some("Bo"), ""),
            ("Town", Some("Oslo"), ""),
            ("Book", None, "For Bo"),
        ],
    )
    .unwrap();
    assert_eq!(changes(&found), "-Guest +Name Town PIN Book");
    assert_eq!(found.mended.steps()[0].input["text"], "{{inputs.guest}}");
    assert!(found.new_inputs.is_empty() && !json!(found.mended).to_string().contains("4711"));
}

#[test]
fn a_new_field_becomes_an_input() {
    let found = repair(3, &[("Phone", Some("555"), ""), ("Book", None, "For Bo")]).unwrap();
    assert_eq!(changes(&found), "Guest Town PIN +Phone Book");
    assert_eq!(found.new_inputs[0].default, Some(json!("555")));
}

#[test]
fn a_corrected_input_changes_nothing_and_a_corrected_fixed_text_is_entered_once() {
    assert_eq!(
        repair(
            3,
            &[("Guest", Some("Bo Lee"), ""), ("Book", None, "For Bo")]
        ),
        None
    );
    let found = repair(3, &[("Town", Some("Bergen"), ""), ("Book", None, "For Bo")]).unwrap();
    assert_eq!(changes(&found), "Guest -Town PIN +Town Book");
}
