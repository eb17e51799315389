use actions::{
    Answer, CapabilityCall, Card, Definition, Facts, Field, Gate, Host, Index, Mode, Operation,
    PageToolCall, Preferences, Reason, Ruling, SaveRequest, Secret, Signal, TabId, TabSummary,
    Target,
};
use serde_json::json;

pub fn host(name: &str) -> Host {
    name.parse().unwrap()
}

pub fn control(site: &str, name: &str, facts: Facts) -> Target {
    let role = if facts.field { "textbox" } else { "button" }.into();
    Target {
        spot: None,
        shown: Default::default(),
        index: Index(1),
        role,
        name: name.into(),
        context: String::new(),
        host: host(site),
        facts,
    }
}

pub fn field() -> Facts {
    Facts {
        field: true,
        ..Facts::default()
    }
}

pub fn auto() -> Preferences {
    Preferences {
        mode: Mode::Auto,
        ..Preferences::default()
    }
}

pub fn open(url: &str) -> Operation {
    Operation::OpenTab { url: url.into() }
}

pub fn click(site: &str, name: &str) -> Operation {
    Operation::Click {
        how: Default::default(),
        accepts: None,
        target: control(site, name, Facts::default()),
    }
}

pub fn card(gate: &Gate, operation: Operation, preferences: &Preferences) -> Option<Card> {
    match gate.rule(operation, preferences) {
        Ruling::Ask(pending) => Some(pending.card().clone()),
        Ruling::Run(_) => None,
    }
}

pub fn answer(
    gate: &mut Gate,
    operation: Operation,
    preferences: &Preferences,
    answer: Answer,
) -> Option<Reason> {
    let Ruling::Ask(pending) = gate.rule(operation.clone(), preferences) else {
        panic!("{operation:?} did not ask")
    };
    let permit = gate.settle(pending, answer)?;
    assert_eq!(permit.operation(), &operation);
    Some(permit.reason())
}

pub fn signals(operation: Operation) -> Vec<Signal> {
    card(&Gate::default(), operation, &auto())
        .map(|card| card.signals)
        .unwrap_or_default()
}

#[test]
fn only_an_answer_for_the_conversation_is_remembered_and_only_for_its_site() {
    let (gate, ask) = (&mut Gate::default(), &Preferences::default());
    let like = || click("shop.example", "Like");
    assert_eq!(answer(gate, like(), ask, Answer::Decline), None);
    assert_eq!(
        answer(gate, like(), ask, Answer::Once),
        Some(Reason::ApprovedOnce)
    );
    assert_eq!(
        answer(gate, like(), ask, Answer::ForConversation),
        Some(Reason::ApprovedForConversation)
    );
    assert!(
        matches!(gate.rule(like(), ask), Ruling::Run(permit) if permit.reason() == Reason::ConversationGrant)
    );
    assert!(card(gate, click("shop.example:81", "Like"), ask).is_some());
}

#[test]
fn a_save_asks_every_time() {
    let save = || Operation::Save {
        known_as: None,
        request: SaveRequest::Create {
            scope: Default::default(),
            title: "t".into(),
            content: "c".into(),
        },
    };
    let gate = &mut Gate::default();
    assert_eq!(
        answer(gate, save(), &auto(), Answer::ForConversation),
        Some(Reason::ApprovedOnce)
    );
    assert_eq!(card(gate, save(), &auto()).unwrap().grants, []);
}

#[test]
fn a_capability_is_granted_by_its_own_name() {
    let call = |name: &str, read_only| {
        Operation::Capability(CapabilityCall {
            definition: None,
            name: name.into(),
            read_only,
            input: json!({}),
        })
    };
    let gate = &mut Gate::default();
    answer(
        gate,
        call("deploy", false),
        &auto(),
        Answer::ForConversation,
    );
    assert_eq!(card(gate, call("deploy", false), &auto()), None);
    assert_eq!(card(gate, call("status", true), &auto()), None);
    assert!(card(gate, call("destroy", false), &auto()).is_some());
}

#[test]
fn a_form_that_spans_sites_needs_each_and_offers_no_grant() {
    let on = |site| Field {
        target: control(site, "Name", field()),
        value: "x".into(),
    };
    let trusting = Preferences {
        trusted: vec![host("shop.example")],
        ..Preferences::default()
    };
    let form = |fields| card(&Gate::default(), Operation::FillForm { fields }, &trusting);
    assert_eq!(form(vec![on("shop.example")]), None);
    assert_eq!(
        form(vec![on("shop.example"), on("ads.example")])
            .unwrap()
            .grants,
        []
    );
}

#[test]
fn moving_or_closing_a_tab_is_a_write_unless_the_conversation_opened_it() {
    for opened_here in [true, false] {
        let tab = TabSummary {
            id: TabId(1),
            url: "https://a.example/".into(),
            title: String::new(),
            opened_here,
        };
        for operation in [
            Operation::CloseTab { tab: tab.clone() },
            Operation::Navigate {
                tab,
                url: "https://b.example/".into(),
            },
        ] {
            assert_eq!(
                card(&Gate::default(), operation, &Preferences::default()).is_none(),
                opened_here
            );
        }
    }
}

#[test]
fn strict_asks_before_a_new_site_whether_by_address_or_by_link() {
    let strict = Preferences {
        strict: true,
        ..auto()
    };
    let facts = Facts {
        link: true,
        destination: Some("https://new.example/".into()),
        ..Facts::default()
    };
    let operations = [
        open("https://new.example/"),
        Operation::Click {
            how: Default::default(),
            accepts: None,
            target: control("shop.example", "More", facts),
        },
    ];
    let mut gate = Gate::default();
    for operation in operations.clone() {
        let card = card(&gate, operation, &strict).unwrap();
        assert_eq!((card.signals, card.grants), (vec![Signal::NewSite], vec![]));
    }
    gate.provenance.visit(host("new.example"));
    assert!(
        operations
            .into_iter()
            .all(|operation| card(&gate, operation, &strict).is_none())
    );
}

#[test]
fn a_name_is_destructive_by_whole_words_in_english_and_by_phrases_in_chinese() {
    for name in [
        "Delete",
        "PAY NOW",
        "Cancel my subscription",
        "De\u{200b}lete",
        "deleteAll",
        "Transfer $5",
        "立即支付",
        "删 除",
    ] {
        assert_eq!(
            signals(click("shop.example", name)),
            [Signal::Destructive],
            "{name}"
        );
    }
    for name in [
        "Display",
        "Cancel",
        "Sender",
        "Undelete",
        "Postcode",
        "下一页",
    ] {
        assert_eq!(signals(click("shop.example", name)), [], "{name}");
    }
    let disguised = Facts {
        caption: "Delete".into(),
        ..Facts::default()
    };
    assert_eq!(
        signals(Operation::Click {
            how: Default::default(),
            accepts: None,
            target: control("shop.example", "Next", disguised)
        }),
        [Signal::Destructive]
    );
}

#[test]
fn passwords_and_payments_are_known_by_kind_hint_or_label() {
    let typing = |name, facts| {
        signals(Operation::Type {
            target: control("shop.example", name, facts),
            text: "x".into(),
            press_enter: false,
        })
    };
    let hinted = |hints: &str| Facts {
        hints: hints.into(),
        ..field()
    };
    assert_eq!(
        typing(
            "",
            Facts {
                secret: Some(Secret::Code),
                ..field()
            }
        ),
        [Signal::Password]
    );
    assert_eq!(
        typing(
            "",
            Facts {
                secret: Some(Secret::Card),
                ..field()
            }
        ),
        [Signal::Payment]
    );
    assert_eq!(typing("", hinted("userPassword")), [Signal::Password]);
    assert_eq!(typing("IBAN", field()), [Signal::Payment]);
    assert_eq!(typing("Shipping", hinted("account_name")), []);
}

#[test]
fn anything_that_can_submit_raises_the_signal() {
    let button = || {
        control(
            "shop.example",
            "Next",
            Facts {
                submits: true,
                ..Facts::default()
            },
        )
    };
    let input = || control("shop.example", "Name", field());
    let press = |target, key: &str| Operation::PressKey {
        accepts: None,
        target,
        key: key.parse().unwrap(),
    };
    for operation in [
        Operation::Click {
            how: Default::default(),
            accepts: None,
            target: button(),
        },
        Operation::Select {
            accepts: None,
            target: button(),
            options: vec![],
        },
        Operation::Type {
            target: input(),
            text: String::new(),
            press_enter: true,
        },
        press(button(), "Space"),
        press(input(), "Control+Enter"),
    ] {
        assert_eq!(signals(operation), [Signal::Submit]);
    }
    assert_eq!(signals(press(input(), "Space")), []);
}

#[test]
fn sensitive_hosts_are_built_in_or_added_and_cover_their_subdomains() {
    let added = Preferences {
        sensitive: vec!["HR.corp.example".into(), "https://erp.example/x".into()],
        ..auto()
    };
    let asks = |site| card(&Gate::default(), click(site, "Next"), &added).is_some();
    for site in [
        "www.paypal.com",
        "mybank.example",
        "login.corp.example",
        "a.hr.corp.example:8443",
        "erp.example",
    ] {
        assert!(asks(site), "{site}");
    }
    for site in ["notpaypal.com", "display.example", "corp.example"] {
        assert!(!asks(site), "{site}");
    }
}

#[test]
fn a_key_means_one_thing_in_a_field_and_another_on_a_control() {
    let button = || control("shop.example", "Next", Facts::default());
    let input = || control("shop.example", "Name", field());
    let page = Target {
        role: "document".into(),
        ..button()
    };
    for (target, key, expected) in [
        (button(), "Enter", None),
        (page, "Enter", Some(Signal::Submit)),
        (button(), "Delete", Some(Signal::Destructive)),
        (button(), "Backspace", Some(Signal::Destructive)),
        (input(), "Backspace", None),
    ] {
        let operation = Operation::PressKey {
            accepts: None,
            target,
            key: key.parse().unwrap(),
        };
        assert_eq!(
            signals(operation.clone()),
            Vec::from_iter(expected),
            "{operation:?}"
        );
    }
}

#[test]
fn a_name_submits_on_a_button_and_not_on_a_field() {
    let named = |facts| {
        signals(Operation::Click {
            how: Default::default(),
            accepts: None,
            target: control("shop.example", "Submit", facts),
        })
    };
    assert!(named(Facts::default()).contains(&Signal::Submit));
    assert!(!named(field()).contains(&Signal::Submit));
}

#[test]
fn a_destructive_word_counts_when_it_is_chosen_and_not_when_it_is_typed() {
    let filling = |role: &str| {
        let target = Target {
            role: role.into(),
            ..control("shop.example", "Action", field())
        };
        signals(Operation::FillForm {
            fields: vec![Field {
                target,
                value: "Delete".into(),
            }],
        })
    };
    assert_eq!(filling("combobox"), [Signal::Destructive]);
    assert_eq!(filling("textbox"), []);
}

fn served(revision: &str) -> Operation {
    Operation::Capability(CapabilityCall {
        name: "mcp__notes__add".into(),
        read_only: false,
        input: json!({}),
        definition: Some(Definition {
            revision: revision.into(),
            has_changed: revision != "1",
            ..Definition::default()
        }),
    })
}

#[test]
fn a_grant_does_not_outlive_the_revision_of_the_tool_that_it_was_given_for() {
    let gate = &mut Gate::default();
    answer(gate, served("1"), &auto(), Answer::ForConversation);
    assert_eq!(card(gate, served("1"), &auto()), None);
    assert_eq!(answer(gate, served("2"), &auto(), Answer::Decline), None);
    assert!(card(gate, served("2"), &auto()).is_some());
    answer(gate, served("2"), &auto(), Answer::Once);
    assert!(card(gate, served("2"), &auto()).is_some());
    answer(gate, served("2"), &auto(), Answer::ForConversation);
    assert_eq!(card(gate, served("2"), &auto()), None);
}

#[test]
fn a_pages_tool_raises_the_signals_that_a_control_of_its_name_would() {
    let call = |name: &str, input, submits| {
        let (host, name, definition) = (host("shop.example"), name.into(), Definition::default());
        signals(Operation::PageTool(PageToolCall {
            host,
            name,
            input,
            definition,
            submits,
        }))
    };
    assert_eq!(call("add_to_list", json!({"item": "ferns"}), false), []);
    assert_eq!(call("placeOrder", json!({}), false), [Signal::Destructive]);
    assert_eq!(call("search", json!({}), true), [Signal::Submit]);
    assert_eq!(
        call("enter", json!({"user": {"password": "x"}}), false),
        [Signal::Password]
    );
}
