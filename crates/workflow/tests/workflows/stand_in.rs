use serde_json::json;
use workflow::{
    Workflow,
    stand_in::StandIns,
    target::{Candidate, Target},
};

/// The row whose control is taken, in a run that has entered `now` where the recording had `then`.
fn row<'a>(then: &str, now: &str, recorded: (&str, &str), rows: &[&'a str]) -> Option<&'a str> {
    let step = json!({"capability": "browser_type", "input": {"text": "{{inputs.who}}"}});
    let file = json!({"name": "w", "inputs": {"who": {"default": then}}, "steps": [step]});
    let stand_ins = StandIns::before(&Workflow::parse(&file).unwrap(), 1, &json!({"who": now}));
    let (name, context) = recorded;
    let target = json!({"role": "button", "name": name, "context": context});
    let target: Target = serde_json::from_value(target).unwrap();
    let candidate = |context| Candidate {
        role: "button",
        name,
        context,
        section: "",
        is_nested: false,
    };
    let page: Vec<_> = rows.iter().copied().map(candidate).collect();
    let at = match stand_ins.restate(&target) {
        Some(restated) => (restated.find(&page).ok()).or(target
            .find(&page)
            .ok()
            .filter(|at| restated.allows(page[*at]))),
        None => target.find(&page).ok(),
    };
    at.map(|at| rows[at])
}

#[test]
fn a_later_step_takes_the_row_of_the_value_that_was_entered() {
    let edit = ("Edit", "Ada ada@a.test");
    assert_eq!(
        row("Ada", "Bo", edit, &["Ada ada@a.test", "Bo b@b.test", "Bob"]),
        Some("Bo b@b.test")
    );
    assert_eq!(row("Ada", "Bo", edit, &["Ada ada@a.test"]), None);
    assert_eq!(row("Ada", "Bo", edit, &["Bo Lee", "Bo Yu"]), None);
    assert_eq!(
        row("张三", "李四", ("确定", "张三的预订"), &["李四的预订"]),
        Some("李四的预订")
    );
}

#[test]
fn words_that_are_alike_by_chance_are_left_alone() {
    assert_eq!(
        row("Ada", "Bo", ("Edit", "Canada"), &["Canada", "CanBo"]),
        Some("Canada")
    );
    assert_eq!(
        row("1", "3", ("Next", "Part 1"), &["Part 1"]),
        Some("Part 1")
    );
    assert_eq!(
        row("Save", "Quit", ("Save", "Form"), &["Form"]),
        Some("Form")
    );
}

#[test]
fn a_row_that_the_user_confirms_follows_the_input_that_led_to_it() {
    let steps = json!([
        {"capability": "browser_type", "input": {"text": "{{inputs.who}}"}},
        {"capability": "browser_click", "input": {"target": {"role": "button"}}},
    ]);
    let file = json!({"name": "w", "inputs": {"who": {"default": "Ada"}}, "steps": steps});
    let amended = Workflow::parse(&file)
        .unwrap()
        .with_row(1, "Bo Admin", &json!({"who": "Bo"}));
    assert_eq!(
        amended.unwrap().steps()[1].input["target"]["context"],
        "ada admin"
    );
}
