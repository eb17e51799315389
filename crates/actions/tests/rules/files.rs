use actions::{
    Answer, Facts, Gate, Operation, Preferences, Ruling, Target, descriptors,
    file::{File, Origin},
    withhold_sight,
};
use serde_json::json;

use crate::gate::{answer, auto, card, control, host};

#[test]
fn an_upload_asks_whatever_has_been_granted_and_offers_no_grant() {
    let target = control("paypal.com", "Attach", Facts::default());
    let file = File {
        name: "id.pdf".into(),
        media_type: String::new(),
        bytes: [].into(),
        origin: Origin::Attached,
    };
    let mut gate = Gate::default();
    answer(
        &mut gate,
        Operation::click(target.clone()),
        &auto(),
        Answer::ForConversation,
    );
    let trusting = Preferences {
        trusted: vec![target.host.clone()],
        ..auto()
    };
    let asked = card(
        &gate,
        Operation::Upload {
            target,
            files: vec![file],
        },
        &trusting,
    )
    .unwrap();
    assert!(asked.grants.is_empty() && !asked.signals.is_empty());
}

#[test]
fn leave_to_save_a_table_covers_its_next_button_on_each_page_and_no_other() {
    let on_page = |page: u32, site: &str| {
        let facts = Facts {
            page: format!("https://shop.example/?page={page}"),
            destination: Some(format!("https://{site}/?page={}", page + 1)),
            ..Facts::default()
        };
        control("shop.example", "Next", facts)
    };
    let operation = Operation::SaveTable {
        name: "orders.csv".into(),
        host: host("shop.example"),
        first_row: String::new(),
        next: Some(on_page(1, "shop.example")),
    };
    assert!(card(&Gate::default(), operation.clone(), &Preferences::default()).is_some());
    let Ruling::Run(permit) = Gate::default().rule(operation, &auto()) else {
        panic!("it asked in Auto");
    };
    let next = on_page(2, "shop.example");
    let click = permit.next_page(next.clone()).unwrap();
    assert_eq!(click.operation(), &Operation::click(next.clone()));
    assert!(click.next_page(next.clone()).is_none());
    for other in [
        on_page(2, "thief.example"),
        Target {
            name: "Archive".into(),
            ..next.clone()
        },
        Target {
            host: host("thief.example"),
            ..next.clone()
        },
        Target {
            facts: Facts {
                submits: true,
                ..next.facts.clone()
            },
            ..next.clone()
        },
    ] {
        assert!(permit.next_page(other).is_none());
    }
}

#[test]
fn without_sight_a_drag_needs_its_index_and_keeps_its_offset() {
    let mut offered = descriptors();
    withhold_sight(&mut offered);
    let schema = |name| {
        offered
            .iter()
            .find(|it| it.name == name)
            .map(|it| &it.parameters)
    };
    let drag = schema("browser_drag").unwrap();
    let names = Vec::from_iter(drag["properties"].as_object().unwrap().keys());
    assert_eq!(names, ["index", "to_index", "by_x", "by_y", "tab_id"]);
    assert_eq!(
        (&drag["required"], schema("browser_screenshot")),
        (&json!(["index"]), None)
    );
}
