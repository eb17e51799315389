use actions::{Answer, Gate, Operation, Place, Preferences, Reason, Ruling};

use crate::gate::{answer, auto, card, click, control, field, host};

#[test]
fn a_task_covers_ordinary_writes_on_its_site_until_it_ends() {
    let (gate, ask) = (&mut Gate::default(), &Preferences::default());
    let like = || click("shop.example", "Like");
    assert_eq!(
        answer(gate, like(), ask, Answer::ForTask),
        Some(Reason::ApprovedForTask)
    );
    assert!(matches!(gate.rule(like(), ask), Ruling::Run(it) if it.reason() == Reason::TaskGrant));
    assert_eq!(
        card(gate, click("shop.example", "Delete"), ask)
            .unwrap()
            .task,
        None
    );
    let elsewhere = card(gate, click("shop.example:81", "Like"), ask).unwrap();
    assert_eq!(elsewhere.task, Some(Place::Site(host("shop.example:81"))));

    answer(
        gate,
        click("mail.example", "Like"),
        ask,
        Answer::ForConversation,
    );
    gate.end_task();
    assert!(card(gate, like(), ask).is_some());
    assert_eq!(card(gate, click("mail.example", "Like"), ask), None);
}

#[test]
fn where_it_would_cover_nothing_it_is_not_offered_and_grants_nothing() {
    for (operation, preferences) in [
        (click("shop.example", "Delete"), auto()),
        (click("mybank.example", "Next"), Preferences::default()),
    ] {
        let gate = &mut Gate::default();
        assert_eq!(
            card(gate, operation.clone(), &preferences).unwrap().task,
            None
        );
        assert_eq!(
            answer(gate, operation, &preferences, Answer::ForTask),
            Some(Reason::ApprovedOnce)
        );
        assert!(gate.grants().is_empty());
    }
}

#[test]
fn a_card_covers_no_option_that_reads_otherwise_than_it_showed() {
    let choosing = |option: &str, preferences| {
        let operation = Operation::Select {
            target: control("shop.example", "Country", field()),
            options: vec![option.into()],
            accepts: None,
        };
        let mut gate = Gate::default();
        match gate.rule(operation, &preferences) {
            Ruling::Run(permit) => permit,
            Ruling::Ask(pending) => gate.settle(pending, Answer::Once).unwrap(),
        }
    };
    assert!(!choosing("2", Preferences::default()).covers_option("Sweden"));
    assert!(choosing("sweden", Preferences::default()).covers_option("Sweden (SE)"));
    assert!(choosing("2", auto()).covers_option("Sweden"));
}
