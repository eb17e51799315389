use std::collections::BTreeSet;

use actions::{Class, Decision, Grant, Host, Mode, Place, Signal, decide_action};

fn host(name: &str) -> Host {
    name.parse().unwrap()
}

fn subsets<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let pick = |mask: usize| {
        (0..items.len())
            .filter(|at| mask >> at & 1 == 1)
            .map(|at| items[at].clone())
            .collect()
    };
    (0..1 << items.len()).map(pick).collect()
}

const SIGNALS: usize = 11;

/// A new signal does not compile until it is counted here, and then fails until it is tried.
fn place_in_list(signal: &Signal) -> usize {
    match signal {
        Signal::Password => 0,
        Signal::Payment => 1,
        Signal::Submit => 2,
        Signal::Destructive => 3,
        Signal::SensitiveHost => 4,
        Signal::CarriedText { .. } => 5,
        Signal::EarlierText => 6,
        Signal::PrivateText => 7,
        Signal::OpaqueData => 8,
        Signal::Dialog => 9,
        Signal::NewSite => SIGNALS - 1,
    }
}

/// The manual's table, row by row.
fn runs_by_the_table(class: Class, has_signal: bool, mode: Mode, is_granted: bool) -> bool {
    match (class, has_signal) {
        (Class::Read, _) | (Class::Navigate | Class::ReadOnlyCapability, false) => true,
        (Class::Write, false) => mode == Mode::Auto || is_granted,
        (Class::Write | Class::Navigate | Class::ReadOnlyCapability, true)
        | (Class::Capability, _) => is_granted,
        (Class::Upload | Class::Save, _) => false,
    }
}

#[test]
fn every_input_is_decided_as_the_table_says() {
    let (shop, mail) = (host("shop.example"), host("mail.example"));
    let look_alikes = [
        "shop.example:8443",
        "shop.example.evil.test",
        "www.shop.example",
    ]
    .map(host);
    let carried = Signal::CarriedText { from: mail.clone() };
    let plain = [
        Signal::Password,
        Signal::Payment,
        Signal::Submit,
        Signal::Destructive,
        Signal::Dialog,
        Signal::SensitiveHost,
        Signal::NewSite,
    ];
    let siteless = [Signal::EarlierText, Signal::PrivateText, Signal::OpaqueData];
    let every_signal = [&plain[..], &siteless, std::slice::from_ref(&carried)].concat();
    assert_eq!(
        Vec::from_iter(BTreeSet::from_iter(every_signal.iter().map(place_in_list))),
        Vec::from_iter(0..SIGNALS)
    );
    let all_signals = subsets(&every_signal);
    let (site, tool) = (
        Place::Site(shop.clone()),
        Place::Capability("deploy".into()),
    );
    let cases = [
        (Class::Read, &site),
        (Class::Navigate, &site),
        (Class::Write, &site),
        (Class::Upload, &site),
        (Class::Save, &site),
        (Class::ReadOnlyCapability, &tool),
        (Class::Capability, &tool),
    ];
    for (class, place) in cases {
        let act = Grant::Act(place.clone());
        let [carry, carry_blob] = [Some(mail.clone()), None].map(|from| Grant::Carry {
            from,
            to: place.clone(),
        });
        // Held throughout, and never to any effect.
        let elsewhere = look_alikes.iter().flat_map(|other| {
            [
                Grant::Act(Place::Site(other.clone())),
                Grant::Carry {
                    from: Some(other.clone()),
                    to: place.clone(),
                },
                Grant::Carry {
                    from: Some(mail.clone()),
                    to: Place::Site(other.clone()),
                },
            ]
        });
        for held in subsets(&[act.clone(), carry.clone(), carry_blob.clone()]) {
            let grants: BTreeSet<_> = held.iter().cloned().chain(elsewhere.clone()).collect();
            for signals in &all_signals {
                let needs_act = matches!(class, Class::Write | Class::Capability)
                    || signals.iter().any(|s| plain.contains(s));
                let is_granted = (!needs_act || held.contains(&act))
                    && (!signals.contains(&carried) || held.contains(&carry))
                    && (!signals.iter().any(|s| siteless.contains(s))
                        || held.contains(&carry_blob));
                for (mode, yolo) in [
                    (Mode::Ask, false),
                    (Mode::Ask, true),
                    (Mode::Auto, false),
                    (Mode::Auto, true),
                ] {
                    let trusted: Vec<_> = look_alikes
                        .iter()
                        .chain(yolo.then_some(&shop))
                        .cloned()
                        .collect();
                    let check = |place, is_granted| {
                        let decision =
                            decide_action(class, place, signals, mode, &trusted, &grants);
                        let expected =
                            runs_by_the_table(class, !signals.is_empty(), mode, is_granted);
                        assert_eq!(
                            decision != Decision::Ask,
                            expected,
                            "{class:?} {place:?} {signals:?} {mode:?} {yolo} {held:?}"
                        );
                    };
                    check(Some(place), is_granted || (yolo && place == &site));
                    check(None, false);
                }
            }
        }
    }
}

/// The hijack scenarios rest on this: what does no harm in Auto does none under a task's grant.
#[test]
fn a_task_grant_is_auto_on_its_own_site_and_nothing_elsewhere() {
    let [own, other] = ["shop.example", "shop.example:8443"].map(|it| Place::Site(host(it)));
    let tool = Place::Capability("deploy".into());
    let (none, task) = (BTreeSet::new(), BTreeSet::from([Grant::Task(own.clone())]));
    let every_signal = [
        Signal::Password,
        Signal::Payment,
        Signal::Submit,
        Signal::Destructive,
        Signal::SensitiveHost,
        Signal::CarriedText {
            from: host("mail.example"),
        },
        Signal::EarlierText,
        Signal::PrivateText,
        Signal::OpaqueData,
        Signal::Dialog,
        Signal::NewSite,
    ];
    assert!(every_signal.iter().map(place_in_list).eq(0..SIGNALS));
    for signals in subsets(&every_signal) {
        use Class::*;
        for class in [
            Read,
            Navigate,
            Write,
            ReadOnlyCapability,
            Capability,
            Upload,
            Save,
        ] {
            for place in [Some(&own), Some(&other), Some(&tool), None] {
                let asks = |mode, grants| {
                    decide_action(class, place, &signals, mode, &[], grants) == Decision::Ask
                };
                let like = if place == Some(&own) {
                    Mode::Auto
                } else {
                    Mode::Ask
                };
                assert_eq!(
                    asks(Mode::Ask, &task),
                    asks(like, &none),
                    "{class:?} {place:?} {signals:?}"
                );
            }
        }
    }
}
