use actions::{
    Facts, Gate, Operation, Place, Preferences, Reason, Ruling, Secret, Target, Unattended,
};

use crate::gate::{auto, control, field, host};

fn approved_on(sites: &[&str]) -> Gate {
    let mut gate = Gate::default();
    let approved = sites.iter().map(|it| Place::Site(host(it))).collect();
    gate.unattended = Some(Unattended { approved });
    gate
}

fn reason(gate: &Gate, operation: Operation, preferences: &Preferences) -> Option<Reason> {
    match gate.rule(operation, preferences) {
        Ruling::Run(permit) => Some(permit.reason()),
        Ruling::Ask(_) => None,
    }
}

fn typing(target: Target, text: &str) -> Operation {
    Operation::Type {
        target,
        text: text.into(),
        press_enter: true,
    }
}

#[test]
fn neither_auto_nor_a_yolo_site_waives_a_scheduled_write() {
    let preferences = Preferences {
        trusted: vec![host("shop.example")],
        ..auto()
    };
    let note = || typing(control("shop.example", "Note", field()), "Kale");
    assert!(reason(&Gate::default(), note(), &preferences).is_some());
    assert_eq!(reason(&approved_on(&[]), note(), &preferences), None);
}

#[test]
fn an_approved_step_may_submit_but_asks_for_what_its_text_could_not_show() {
    let (mut gate, read) = (
        approved_on(&["shop.example"]),
        "the vault opens with 4471 and then 9902",
    );
    gate.provenance.saw_text(&host("mail.example"), read);
    let ruled = |site, facts, text, preferences: &_| {
        reason(
            &gate,
            typing(control(site, "Note", facts), text),
            preferences,
        )
    };
    let secret = Facts {
        secret: Some(Secret::Password),
        ..field()
    };
    let wary = Preferences {
        sensitive: vec!["shop.example".into()],
        ..auto()
    };
    assert_eq!(
        ruled("shop.example", field(), "Kale", &auto()),
        Some(Reason::Schedule)
    );
    assert_eq!(ruled("other.example", field(), "Kale", &auto()), None);
    assert_eq!(ruled("shop.example", field(), read, &auto()), None);
    assert_eq!(ruled("shop.example", secret, "Kale", &auto()), None);
    assert_eq!(ruled("shop.example", field(), "Kale", &wary), None);
}
