use extension_state::registry::StationId;
use proptest::prelude::*;
use serde_json::{Value, json};
use session::lending::{Loan, MAX_ACTIONS, Offer, Route};
use workflow::Workflow;

fn loan(lender: &str, list: Value) -> Loan {
    Loan {
        lender: StationId(lender.into()),
        list: serde_json::from_value(list).unwrap(),
    }
}

fn offering(names: &[impl AsRef<str>]) -> Offer {
    let capabilities: Vec<_> = names
        .iter()
        .map(|name| json!({"name": name.as_ref()}))
        .collect();
    Offer::new(
        vec![loan("local", json!({"capabilities": capabilities}))],
        Vec::new(),
    )
}

fn lent_names(offer: &Offer) -> Vec<String> {
    let lent = offer
        .actions(true)
        .into_iter()
        .skip(actions::Action::ALL.len());
    lent.map(|action| action.name).collect()
}

fn numbered(count: usize) -> Vec<String> {
    (0..count).map(|n| format!("tool-{n}")).collect()
}

#[test]
fn names_are_made_valid_and_a_valid_one_keeps_its_place() {
    let offer = offering(&[
        "My-Tool",
        "my_tool",
        "2fa",
        "你好",
        "Browser-Click",
        "ask_user",
    ]);
    assert_eq!(
        lent_names(&offer),
        [
            "my_tool_2",
            "my_tool",
            "plugin_2fa",
            "plugin",
            "plugin_browser_click",
            "plugin_ask_user"
        ]
    );
    assert!(matches!(
        offer.route("my_tool_2", &Value::Null),
        Some(Route::Capability(lent, input)) if lent.capability.name == "My-Tool" && input == json!({})
    ));
}

#[test]
fn a_plugin_cannot_replace_an_action_of_the_panel() {
    let offer = offering(&["browser_click", "browser_future", "save_to_knowledge"]);
    assert_eq!(offer.actions(true), actions::descriptors());
    assert_eq!(offer.route("browser_click", &json!({})), None);
    assert!(!offer.provides("browser_future"));
    let by_name = offer.route("plugin_call", &json!({"name": "browser_click"}));
    assert!(matches!(by_name, Some(Route::Answered(Err(_)))));
}

#[test]
fn past_the_limit_every_tool_is_found_and_called_by_name() {
    let room = MAX_ACTIONS - actions::Action::ALL.len();
    assert!(!lent_names(&offering(&numbered(room))).contains(&"plugin_search".into()));

    let offer = offering(&numbered(60));
    assert_eq!(
        lent_names(&offer)[room - 2..],
        ["plugin_search", "plugin_call"]
    );
    let search = |query: &str| match offer.route("plugin_search", &json!({"query": query})) {
        Some(Route::Answered(Ok(found))) => found,
        _ => Value::Null,
    };
    assert_eq!(search("zebra")["names"].as_array().unwrap().len(), 60);
    for n in 0..60 {
        let name = format!("tool_{n}");
        assert_eq!(search(&name)["tools"][0]["name"], name);
        assert!(matches!(
            offer.route("plugin_call", &json!({"name": name, "input": "{\"a\": 1}"})),
            Some(Route::Capability(lent, input))
                if lent.capability.name == format!("tool-{n}") && input == json!({"a": 1})
        ));
    }
}

#[test]
fn dev_plugins_are_placed_first_and_the_earlier_lender_wins_a_name() {
    let list = json!({
        "plugins": [{"name": "b", "source": "bundled"}, {"name": "d", "source": "dev"}],
        "capabilities": [{"name": "csv", "plugin": "b"}, {"name": "hello", "plugin": "d"}],
    });
    let offer = Offer::new(
        vec![loan("one", list.clone()), loan("two", list)],
        Vec::new(),
    );
    assert_eq!(lent_names(&offer), ["hello", "csv"]);
    assert_eq!(offer.capability("hello").unwrap().lender.as_str(), "one");
}

#[test]
fn a_saved_workflow_is_one_tool_that_keeps_its_typed_values_to_itself() {
    let file = |name| json!({"name": name, "inputs": {"email": {"default": "ada@example.test"}}, "steps": [{"capability": "a"}]});
    let lent = loan(
        "local",
        json!({"workflows": [{"definition": file("sign-up")}]}),
    );
    let offer = Offer::new(vec![lent], vec![Workflow::parse(&file("Sign up")).unwrap()]);
    assert_eq!(lent_names(&offer), ["sign_up"]);
    assert!(!json!(offer.actions(true)).to_string().contains("ada@"));
    assert!(matches!(
        offer.route("sign_up", &json!({})),
        Some(Route::Workflow(..))
    ));
}

proptest! {
    #[test]
    fn a_station_accepts_every_action_whatever_the_plugins_are_named(
        names in prop::collection::vec("[aB_2é.-]{0,3}|a{62,66}[bB]|plugin_call|call", 0..40),
    ) {
        let actions = offering(&names).actions(true);
        prop_assert!(actions.len() <= MAX_ACTIONS);
        for (at, action) in actions.iter().enumerate() {
            let name = &action.name;
            prop_assert!(name.len() <= 64 && name.starts_with(|c: char| c.is_ascii_lowercase()));
            prop_assert!(name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_')));
            prop_assert!(actions[..at].iter().all(|earlier| earlier.name != *name));
            prop_assert!(!action.description.trim().is_empty());
            prop_assert!(action.parameters["properties"].is_object());
        }
    }
}

#[test]
fn an_agent_runs_an_early_workflow_without_the_value_that_was_corrected() {
    let target = json!({"role": "textbox", "name": "Mail"});
    let typing =
        |text| json!({"capability": "browser_type", "input": {"target": target, "text": text}});
    let early = Workflow::parse(&json!({
        "name": "join",
        "inputs": {
            "mail": {"description": "Mail", "default": "wrong"},
            "mail_2": {"description": "Mail", "default": "right"},
        },
        "steps": [typing("{{inputs.mail}}"), typing("{{inputs.mail_2}}")],
    }))
    .unwrap();
    let offer = Offer::new(Vec::new(), vec![early.clone()]);
    let Some(Route::Workflow(called, _)) = offer.route("join", &json!({})) else {
        panic!("it is not offered");
    };
    assert_eq!((called.steps().len(), called.inputs().len()), (1, 1));
    assert!(!called.to_value().to_string().contains("wrong"));
    assert_eq!(**offer.workflows().next().unwrap(), early);
}
