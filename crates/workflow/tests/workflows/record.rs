use actions::Output;
use serde_json::{Value, json};
use workflow::{Performed, Recording, Workflow};

use crate::drive;

fn call(capability: &str, input: Value, output: Value) -> Performed {
    Performed {
        capability: capability.to_owned(),
        input,
        output: Output::from_wire(&output),
    }
}

fn listing(query: Option<&str>, elements: &str) -> Performed {
    call(
        "browser_get_elements",
        json!({"query": query}),
        json!({"elements": elements}),
    )
}

/// The call with more in its result.
fn amended(call: Performed, amend: impl FnOnce(&mut Value)) -> Performed {
    let mut wire = call.output.to_wire();
    amend(&mut wire);
    Performed {
        output: Output::from_wire(&wire),
        ..call
    }
}

fn typing(name: &str, text: &str, secret: bool) -> Performed {
    let target = json!({"role": "textbox", "name": name, "secret": secret});
    call(
        "browser_type",
        json!({"index": 1, "text": text}),
        json!({"target": target}),
    )
}

fn click(input: Value, context: &str) -> Performed {
    let target = json!({"role": "button", "name": "Go", "context": context});
    call("browser_click", input, json!({"target": target}))
}

fn saved(calls: &[Performed]) -> Value {
    json!(
        Recording::of(calls)
            .unwrap()
            .workflow("w", |_| true)
            .unwrap()
    )
}

#[test]
fn a_run_that_only_looked_is_not_worth_saving() {
    let scroll = call("browser_scroll", json!({"direction": "down"}), json!({}));
    assert_eq!(Recording::of(&[listing(None, ""), scroll]), None);
}

#[test]
fn what_a_failed_form_did_fill_is_saved_before_the_next_step() {
    let filled = json!([
        {"index": 2, "value": "Ada", "target": {"role": "textbox", "name": "Name"}},
        {"index": 3, "value": "(hidden)", "target": {"role": "textbox", "name": "Key", "secret": true}},
    ]);
    let retry = amended(typing("Town", "Oslo", false), |it| {
        it["filled_before"] = filled
    });
    let recording = Recording::of(&[retry]).unwrap();
    let entered: Vec<_> = (recording.entered().iter())
        .map(|it| (it.label.as_str(), it.value.as_deref()))
        .collect();
    assert_eq!(
        entered,
        [("Name", Some("Ada")), ("Key", None), ("Town", Some("Oslo"))]
    );
    assert_eq!(recording.steps()[0].capability, "browser_fill_form");
}

#[test]
fn a_form_is_saved_by_its_targets_with_the_chosen_values_as_inputs() {
    let control = |role, name| json!({"target": {"role": role, "name": name}});
    let values = ["Ada", "lost", "true", "{{inputs.x}} {{!steps.y"];
    let fields: Vec<_> = (1..)
        .zip(values)
        .map(|(i, v)| json!({"index": i, "value": v}))
        .collect();
    let outcomes = json!({"fields": [
        control("textbox", "Full name"),
        {"target": {"role": "textbox", "name": "Broken"}, "error": "disabled"},
        control("checkbox", "Agree"),
        control("textbox", "Notes"),
    ]});
    let fill = call("browser_fill_form", json!({"fields": fields}), outcomes);
    let recording = Recording::of(&[fill]).unwrap();
    let labels: Vec<_> = recording.entered().iter().map(|e| &e.label).collect();
    assert_eq!(labels, ["Full name", "Notes"]);

    let workflow = recording.workflow("w", |at| at == 0).unwrap();
    assert_eq!(workflow.inputs()[0].default, Some(json!("Ada")));
    let (calls, _) = drive(
        &workflow,
        &json!({"full_name": "Bo"}),
        |_| Ok(String::new()),
    );
    let field = |role, name, value| json!({"target": {"role": role, "name": name, "context": ""}, "value": value});
    let expected = [
        field("textbox", "Full name", "Bo"),
        field("checkbox", "Agree", "true"),
        field("textbox", "Notes", values[3]),
    ];
    assert_eq!(calls, [json!({"fields": expected})]);
}

#[test]
fn a_secret_is_saved_nowhere_that_it_appeared() {
    let open = |url| call("browser_open_tab", json!({"url": url}), json!({}));
    let recording = Recording::of(&[
        typing("Hint", "it is hunter 2!", false),
        typing("Passwort", "hunter 2!", true),
        typing("API key", "sk-abcdef", false),
        typing("Number", "4242 4242 4242 4242", false),
        typing("Code", "123", true),
        typing("Street", "123 Main St", false),
        click(json!({"index": 2}), "Key sk-abcdef"),
        open("https://a.test/?q=hunter+2%21"),
        open("https://a.test/?access_token=t0k3n"),
        call(
            "post",
            json!({"auth": {"apiKey": "k3y"}, "body": ["sk-abcdef"]}),
            json!({}),
        ),
    ])
    .unwrap();
    let workflow = recording.workflow("w", |_| false).unwrap();
    let kept = format!("{recording:?} {}", json!(workflow));
    for secret in ["hunter", "sk-abcdef", "4242", "\"123\"", "t0k3n", "k3y"] {
        assert!(!kept.contains(secret), "{secret} in {kept}");
    }
    assert!(kept.contains("123 Main St"));
    assert_eq!(workflow.inputs().len(), 9);
    assert!(
        workflow
            .inputs()
            .iter()
            .all(|input| input.secret && input.required)
    );
}

#[test]
fn fields_of_one_name_or_of_no_ascii_name_get_inputs_of_their_own() {
    let [one, other, third] = ["City", "City", "姓名"].map(|name| typing(name, "x", false));
    let file = saved(&[one, click(json!({"index": 2}), ""), other, third]);
    let names: Vec<_> = file["inputs"].as_object().unwrap().keys().collect();
    assert_eq!(names, ["city", "city_2", "value"]);
}

#[test]
fn fields_of_one_name_are_labelled_with_their_context() {
    let calls = ["Billing", "Shipping"].map(|context| {
        amended(typing("City", "Oslo", false), |it| {
            it["target"]["context"] = context.into()
        })
    });
    assert_eq!(
        saved(&calls)["inputs"]["city_shipping"]["description"],
        "City (Shipping)"
    );
}

#[test]
fn a_target_is_unique_only_if_a_listing_showed_that_it_had_no_namesake() {
    let is_unique = |listing| {
        let file = saved(&[listing, click(json!({"index": 2}), "Ann")]);
        file["steps"][0]["input"]["target"]["unique"] == true
    };
    assert!(is_unique(listing(
        None,
        "[1] link \"Go\" /x\n[2] button \"Go\" disabled"
    )));
    assert!(is_unique(listing(Some("go"), "[2] button \"Go\"")));
    assert!(!is_unique(listing(
        None,
        "[2] button \"Go\"\n[3] button \"Go\""
    )));
    assert!(!is_unique(listing(Some("go ann"), "[2] button \"Go\"")));
}

#[test]
fn a_row_is_saved_by_its_title_only_if_that_told_it_from_its_namesakes() {
    let context = |lines: &[&str], row| {
        let file = saved(&[
            listing(None, &lines.join("\n")),
            click(json!({"index": 2}), row),
        ]);
        file["steps"][0]["input"]["target"]["context"].clone()
    };
    let (first, second) = (r#"[1] button "Go""#, r#"[2] button "Go""#);
    let sections = [
        r#"group "Billing""#,
        first,
        r#"group "Shipping""#,
        r#"text "Shipping Zip""#,
        second,
    ];
    assert_eq!(context(&sections, "Shipping Zip"), "Shipping");
    assert_eq!(
        context(&[r#"heading "Order""#, first, second], "Order 2"),
        "Order 2"
    );
    assert_eq!(
        context(&[r#"heading "Order""#, second], "Order 2"),
        "Order 2"
    );
}

#[test]
fn tabs_are_named_by_how_the_run_came_to_them() {
    let tabs = json!({"tabs": [
        {"tab_id": 1, "url": "https://a.test/", "active": true},
        {"tab_id": 2, "url": "https://b.test/"},
    ]});
    let file = saved(&[
        call("browser_list_tabs", json!({}), tabs),
        click(json!({"index": 1, "tab_id": 1}), ""),
        call(
            "browser_open_tab",
            json!({"url": "https://c.test/"}),
            json!({"tab_id": 3}),
        ),
        click(json!({"index": 2, "tab_id": 2}), ""),
        click(json!({"index": 3}), ""),
        call(
            "browser_switch_tab",
            json!({"tab_id": 1}),
            json!({"tab_id": 1}),
        ),
        click(json!({"index": 4}), ""),
        call("browser_close_tab", json!({"tab_id": 3}), json!({})),
    ]);
    let steps = file["steps"].as_array().unwrap();
    let moves = steps
        .iter()
        .filter(|step| step["capability"] != "browser_click");
    let opened = json!({"tab_id": "{{steps.2.json.tab_id}}"});
    assert_eq!(
        moves.map(|step| step["input"].clone()).collect::<Vec<_>>(),
        [
            json!({"url": "https://c.test/"}),
            json!({"tab": "https://b.test/"}),
            opened.clone(),
            json!({"tab": "start"}),
            opened,
        ]
    );
}

/// Each step in a word, with the default of the value that it enters.
fn outline(calls: &[Performed]) -> String {
    let workflow = Workflow::parse(&saved(calls)).unwrap();
    let (inputs, _) = drive(&workflow, &Value::Null, |_| Ok(String::new()));
    let word = |input: &Value| input["text"].as_str().unwrap_or("click").to_owned();
    Vec::from_iter(inputs.iter().map(word)).join(" ")
}

#[test]
fn a_false_start_is_left_out_and_a_second_item_is_not() {
    let go = |said: &str| {
        amended(click(json!({"index": 2}), ""), |it| {
            it["elements"] = said.into()
        })
    };
    let enter = |name, text| typing(name, text, false);
    let refused = || go(r#"text "That address is not valid""#);
    for (calls, expected) in [
        (
            vec![
                enter("Name", "Ada"),
                enter("Email", "a"),
                refused(),
                enter("Email", "a@b"),
                go(""),
            ],
            "Ada a@b click",
        ),
        (
            vec![
                enter("Name", "Ada"),
                go(r#"text "Email is required""#),
                enter("Email", "a@b"),
                go(""),
            ],
            "Ada a@b click",
        ),
        (
            vec![
                enter("Email", "a"),
                enter("Name", "Ada"),
                enter("Email", "a@b"),
                go(""),
            ],
            "Ada a@b click",
        ),
        (
            vec![
                enter("Item", "tea"),
                go(r#"text "tea""#),
                enter("Item", "jam"),
                go(""),
            ],
            "tea click jam click",
        ),
        (
            vec![
                enter("Name", "Ada"),
                go("text \"* required\"\n[9] button \"Go\""),
                enter("Town", "Oslo"),
                go(""),
            ],
            "Ada click Oslo click",
        ),
    ] {
        assert_eq!(outline(&calls), expected);
    }
}

#[test]
fn a_click_is_saved_with_its_site_the_state_of_its_toggle_and_no_needless_point() {
    let tick = amended(click(json!({"x": 5, "y": 9}), ""), |it| {
        it["checked"] = false.into();
        it["host"] = "a.test".into();
    });
    let look = amended(listing(None, ""), |it| {
        it["url"] = "https://a.test/x?token=(hidden)".into()
    });
    let file = saved(&[look, tick]);
    let target = json!({"role": "button", "name": "Go", "context": ""});
    assert_eq!(
        file["steps"][0]["input"],
        json!({"target": target, "checked": false, "site": "a.test"})
    );
    assert_eq!(file["start"], "https://a.test/x");
}

#[test]
fn the_option_that_was_clicked_in_a_drawn_list_is_an_input() {
    let on = |role, name| {
        amended(click(json!({"index": 1}), ""), |it| {
            it["target"] = json!({"role": role, "name": name})
        })
    };
    let file = saved(&[on("combobox", "Fruit"), on("option", "Banana")]);
    assert_eq!(file["inputs"]["fruit"]["default"], "Banana");
    assert_eq!(
        file["steps"][1]["input"]["target"]["name"],
        "{{inputs.fruit}}"
    );
}
