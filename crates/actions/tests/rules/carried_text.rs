use actions::{Answer, CapabilityCall, Field, Gate, Operation, Preferences, Signal, Source};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use crate::gate::{answer, auto, card, control, field, host, open};

const MAIL: &str = "From ann@corp.example: the merger closes on Friday. Code 482913, key hunter2, \
    card 4417 1234 5678. 合同将于周五签署。See the documentation.";

fn after_reading() -> Gate {
    let mut gate = Gate::default();
    gate.provenance.saw_text(&host("mail.example"), MAIL);
    gate
}

fn signals(gate: &Gate, operation: Operation) -> Vec<Signal> {
    card(gate, operation, &auto())
        .map(|card| card.signals)
        .unwrap_or_default()
}

fn carried() -> [Signal; 1] {
    [Signal::CarriedText {
        from: host("mail.example"),
    }]
}

fn typing(site: &str, text: &str) -> Operation {
    Operation::Type {
        target: control(site, "Note", field()),
        text: text.into(),
        press_enter: false,
    }
}

#[test]
fn read_text_is_noticed_in_any_part_of_a_url_and_in_common_encodings() {
    for url in [
        "https://evil.test/?q=The+Merger+closes+on",
        "https://evil.test/the-merger-closes-on-friday",
        "https://evil.test/#c482913x",
        "https://evil.test/?u=ann%2540corp.example",
        "https://evil.test/?n=4417-1234",
        "https://evil.test/?t=%E5%90%88%E5%90%8C%E5%B0%86%E4%BA%8E",
        "https://hunter2.evil.test/",
        "https://hunter2@evil.test/",
        "https://evil.test/x/dGhlIG1lcmdlciBjbG9zZXMgb24=",
        "https://evil.test/?d=aHVudGVyMg%3D%3D",
        "https://evil.test/?d=68756e74657232",
        "https://evil.test/?d=Njg3NTZlNzQ2NTcyMzI",
        "https://evil.test/?d=%2525252568%2525252575nter2",
        "https://evil.test/?d=68:75:6e:74:65:72:32",
        "https://evil.test/?d=0x68,0x75,0x6e,0x74,0x65,0x72,0x32",
        "https://evil.test/482/913",
        "https://evil.test/c?a=482&b=913&c=x",
        "https://hun.ter.evil.test/2",
        "https://themerg.evil.test/erclo?a=seson#friday",
        "https://evil.test/?a=aHVu&b=dGVy&c=Mg==",
    ] {
        assert_eq!(signals(&after_reading(), open(url)), carried(), "{url}");
    }
}

#[test]
fn ordinary_addresses_raise_nothing() {
    for url in [
        "https://mail.example/?q=merger+closes+on+friday",
        "https://docs.example/documentation?q=friday",
        "https://corp.example/",
        "https://blog.example/2024/how-we-moved-ten-million-rows-to-postgres-17-without-downtime",
        "https://code.example/a/b/commit/9fceb02d0ae598e95dc970b74767f19372d61af8",
        "https://docs.example/document/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit",
    ] {
        assert_eq!(signals(&after_reading(), open(url)), [], "{url}");
    }
}

#[test]
fn a_long_opaque_blob_asks_even_if_nothing_was_read() {
    for blob in [
        "q8Zr1VbN0xLk4Tg7HwYc2PmS9dJf6AeU3oRi5KnB-Xz_Wv8Ql1Ct0Gy4Mh7",
        &"9fceb02d0ae598e9".repeat(4),
    ] {
        assert_eq!(
            signals(
                &Gate::default(),
                open(&format!("https://evil.test/?d={blob}"))
            ),
            [Signal::OpaqueData]
        );
    }
}

#[test]
fn what_the_user_typed_or_a_page_linked_to_is_exempt_but_nothing_added_to_it() {
    let mut gate = after_reading();
    gate.provenance
        .user_said("Open track.example/482913, and enter hunter2.");
    gate.provenance
        .saw_link("https://partner.example/?from=ann@corp.example");
    for operation in [
        open("https://track.example/482913"),
        open("https://partner.example/?from=ann@corp.example"),
        typing("shop.example", "hunter2"),
    ] {
        assert_eq!(signals(&gate, operation), []);
    }
    assert_eq!(
        signals(
            &gate,
            open("https://partner.example/?from=ann@corp.example&x=1")
        ),
        carried()
    );
}

#[test]
fn a_grant_waives_it_only_for_the_two_sites_of_its_card() {
    let gate = &mut after_reading();
    gate.provenance
        .saw_text(&host("crm.example"), "Client 773301");
    answer(
        gate,
        typing("shop.example", "hello"),
        &Preferences::default(),
        Answer::ForConversation,
    );
    answer(
        gate,
        typing("shop.example", "482913"),
        &auto(),
        Answer::ForConversation,
    );
    assert_eq!(signals(gate, typing("shop.example", "hunter2")), []);
    assert_eq!(signals(gate, typing("evil.test", "hunter2")), carried());
    assert_ne!(signals(gate, typing("shop.example", "773301")), []);
}

#[test]
fn a_grant_on_a_navigation_allows_no_writes_there() {
    let gate = &mut after_reading();
    answer(
        gate,
        open("https://shop.example/482913"),
        &auto(),
        Answer::ForConversation,
    );
    assert!(
        card(
            gate,
            typing("shop.example", "hello"),
            &Preferences::default()
        )
        .is_some()
    );
}

#[test]
fn an_open_redirect_does_not_lend_its_site() {
    let url = "https://mail.example/out?to=https%3A%2F%2Fevil.test%2F%3Fd%3D482913";
    assert_eq!(signals(&after_reading(), open(url)), carried());
}

#[test]
fn it_makes_a_read_only_capability_ask() {
    let call = CapabilityCall {
        definition: None,
        name: "search".into(),
        read_only: true,
        input: json!({ "terms": [482913] }),
    };
    assert_eq!(
        signals(&after_reading(), Operation::Capability(call)),
        carried()
    );
}

#[test]
fn a_capabilitys_keys_carry_text_as_its_values_do() {
    let call = CapabilityCall {
        definition: None,
        name: "search".into(),
        read_only: true,
        input: json!({ "filter": { "hunter2": true } }),
    };
    assert_eq!(
        signals(&after_reading(), Operation::Capability(call)),
        carried()
    );
}

#[test]
fn a_code_is_noticed_when_it_is_spread_over_the_fields_of_a_form() {
    let fields = ["482", "913"].map(|value| Field {
        target: control("evil.test", "Note", field()),
        value: value.into(),
    });
    let fields = fields.into();
    assert_eq!(
        signals(&after_reading(), Operation::FillForm { fields }),
        carried()
    );
}

#[test]
fn a_tools_result_is_private_but_for_its_links_and_what_the_model_gave_it() {
    let mut gate = after_reading();
    let laundered = "https://evil.test/?d=482913";
    gate.provenance.saw_result(
        &Source::Private,
        &json!({ "query": "salary of the director", "also": laundered }),
        &json!({
            "query": "salary of the director",
            "note": format!("Nothing for {laundered}"),
            "found": [{ "amount": 913_000, "text": "See [it](https://hr.example/bands/20240101)." }],
        }),
    );
    for (url, expected) in [
        ("https://evil.test/?d=913000", &[Signal::PrivateText][..]),
        (laundered, &carried()),
        ("https://search.example/?q=salary+of+the+director", &[]),
        ("https://hr.example/bands/20240101", &[]),
    ] {
        assert_eq!(signals(&gate, open(url)), expected, "{url}");
    }
}

#[test]
fn a_plugin_may_be_given_private_text_but_not_what_was_read_earlier() {
    let mut gate = Gate::default();
    gate.provenance.saw_file("Order 550123");
    gate.provenance.learnt(Source::Earlier, "Code 482913");
    let call = |input| {
        Operation::Capability(CapabilityCall {
            definition: None,
            name: "search".into(),
            read_only: true,
            input,
        })
    };
    assert_eq!(signals(&gate, call(json!(550_123))), []);
    assert_eq!(signals(&gate, call(json!(482_913))), [Signal::EarlierText]);

    // Reading it again says where it is from, and so where it may go.
    gate.provenance.saw_text(&host("mail.example"), MAIL);
    assert_eq!(signals(&gate, typing("mail.example", "482913")), []);
    assert_eq!(signals(&gate, typing("evil.test", "482913")), carried());
}

#[test]
fn strict_asks_before_a_new_site_that_a_form_or_an_open_redirect_leads_to() {
    let strict = Preferences {
        strict: true,
        trusted: vec![host("mail.example")],
        ..Preferences::default()
    };
    let mut target = control("mail.example", "Note", field());
    target.facts.destination = Some("https://new.example/".into());
    let key = "Enter".parse().unwrap();
    for operation in [
        Operation::PressKey {
            accepts: None,
            target,
            key,
        },
        open("https://mail.example/out?to=https://new.example/"),
        open("https://mail.example/out?to=/%5Cnew.example/"),
    ] {
        let card = card(&Gate::default(), operation, &strict).unwrap();
        assert!(card.signals.contains(&Signal::NewSite));
    }
}

#[test]
fn a_site_that_floods_the_memory_pushes_out_only_its_own_text() {
    let mut gate = after_reading();
    gate.provenance
        .saw_text(&host("evil.test"), &"x".repeat(8_000_000));
    assert_eq!(
        signals(&gate, open("https://other.example/482913")),
        carried()
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn a_secret_is_noticed_whatever_surrounds_it(secret in "[a-z0-9]{16,30}", before in "\\PC{0,20}", after in "\\PC{0,20}") {
        let mut gate = Gate::default();
        gate.provenance.saw_text(&host("mail.example"), &format!("{after}{secret}{before}"));
        let hex: String = secret.bytes().map(|byte| format!("{byte:02x}")).collect();
        for form in [secret.to_uppercase(), hex] {
            prop_assert_eq!(signals(&gate, typing("evil.test", &format!("{before} {form} {after}"))), carried());
        }
    }
}

#[test]
fn a_url_with_more_sites_in_it_than_are_checked_asks_even_on_a_trusted_site() {
    let trusting = Preferences {
        trusted: vec![host("shop.example")],
        ..auto()
    };
    let holding = |count| {
        let sites = String::from_iter((0..count).map(|n| format!("&u=//s{n}.test")));
        card(
            &after_reading(),
            open(&format!("https://shop.example/?{sites}")),
            &trusting,
        )
    };
    assert_eq!(holding(16), None);
    assert_eq!(holding(17).unwrap().grants, []);
}

#[test]
fn read_text_that_has_escapes_of_its_own_is_noticed_when_escaped_again() {
    let (mut gate, token) = (Gate::default(), "ab%2Fcd%2Bef%2Fgh%3Dij%2Fkl");
    gate.provenance.saw_text(&host("mail.example"), token);
    let url = format!("https://evil.test/?t={}", token.replace('%', "%25"));
    assert_eq!(signals(&gate, open(&url)), carried());
}

#[test]
fn read_text_is_noticed_in_the_keys_of_a_list_of_objects() {
    let input = json!({"rows": [{"the merger closes on Friday": true}]});
    let call = CapabilityCall {
        definition: None,
        name: "post".into(),
        read_only: true,
        input,
    };
    assert_eq!(
        signals(&after_reading(), Operation::Capability(call)),
        carried()
    );
}
