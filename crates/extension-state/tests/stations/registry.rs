use extension_state::registry::{Change, Discarded, MAX_NAME_CHARS};

use crate::*;

#[test]
fn an_id_is_derived_from_the_origin() {
    assert_eq!(id(A).as_str(), "st-e8zbyw");
    assert_eq!(id(A).to_string(), "st-e8zbyw");
}

#[test]
fn origins_whose_hashes_collide_keep_their_own_tokens() {
    let (one, other) = ("https://ap.test", "https://c..test");
    assert_eq!(id(one), id(other));
    let registry = after([sign_in(one, "one"), sign_in(other, "other")]);
    assert_eq!(registry.auth(&id(one)), Some(&pair("one")));
    assert_eq!(registry.active().unwrap().auth, Some(pair("other")));
}

#[test]
fn signing_in_at_a_saved_origin_switches_to_it_and_keeps_its_name() {
    let registry = after([add(A, "Mine"), sign_in(B, "b"), sign_in(A, "a")]);
    assert_eq!(registry.stations.len(), 2);
    assert_eq!(registry.active().unwrap().name, "Mine");
}

#[test]
fn adding_a_saved_origin_changes_nothing() {
    let signed_in = || [sign_in(A, "a"), sign_in(B, "b")];
    assert_eq!(
        after(signed_in().into_iter().chain([add(A, "Other")])),
        after(signed_in())
    );
}

#[test]
fn a_name_is_tidied_and_bounded_and_a_blank_one_is_the_host() {
    let named = |name: &str| {
        after([
            add(A, "Old"),
            Change::Rename {
                id: id(A),
                name: name.into(),
            },
        ])
        .stations
        .remove(0)
        .name
    };
    assert_eq!(named(" My \n team "), "My team");
    assert_eq!(named(" "), "127.0.0.1:3900");
    assert_eq!(named(&"站".repeat(500)), "站".repeat(MAX_NAME_CHARS));
}

#[test]
fn removing_the_active_station_falls_back_to_one_that_is_signed_in() {
    let last = "https://last.test";
    let registry = after([
        add(A, ""),
        sign_in(B, "b"),
        sign_in(last, "c"),
        Change::Remove { id: id(last) },
    ]);
    assert_eq!(registry.active_id, Some(id(B)));
}

#[test]
fn every_change_that_drops_a_sign_in_hands_it_back_to_be_revoked() {
    let dropped = Discarded {
        base_url: url(A),
        refresh_token: pair("old").refresh_token,
    };
    for change in [
        Change::SignOut { id: id(A) },
        Change::Remove { id: id(A) },
        sign_in(A, "new"),
    ] {
        assert_eq!(
            after([sign_in(A, "old")]).apply(change),
            Some(dropped.clone())
        );
    }
}

#[test]
fn a_sign_in_that_is_delivered_twice_does_not_revoke_itself() {
    assert_eq!(after([sign_in(A, "a")]).apply(sign_in(A, "a")), None);
}

fn renew(origin: &str, name: &str) -> Change {
    Change::Renew {
        base_url: url(origin),
        auth: pair(name),
    }
}

#[test]
fn signing_back_in_switches_only_from_a_station_that_is_signed_out() {
    let in_use = after([add(A, ""), sign_in(B, "b"), renew(A, "a")]);
    assert_eq!(in_use.active_id, Some(id(B)));
    assert_eq!(in_use.auth(&id(A)), Some(&pair("a")));
    let idle = after([add(B, ""), add(A, ""), renew(A, "a")]);
    assert_eq!(idle.active_id, Some(id(A)));
}

#[test]
fn signing_back_in_to_a_station_that_has_gone_is_revoked() {
    let mut registry = Registry::default();
    assert_eq!(registry.apply(renew(A, "late")).unwrap().base_url, url(A));
    assert_eq!(registry, Registry::default());
}

#[test]
fn a_moved_station_keeps_its_id_and_takes_no_token_along() {
    let to_b = || Change::Move {
        id: id(A),
        base_url: url(B),
    };
    let mut registry = after([sign_in(A, "a")]);
    assert_eq!(registry.apply(to_b()).unwrap().base_url, url(A));
    let moved = registry.at(&url(B)).unwrap();
    assert_eq!(
        (&moved.id, &*moved.name, &moved.auth),
        (&id(A), "team.test", &None)
    );

    assert_eq!(after([add(A, "Mine"), to_b()]).stations[0].name, "Mine");
    let both = || [sign_in(A, "a"), sign_in(B, "b")];
    assert_eq!(after(both().into_iter().chain([to_b()])), after(both()));
}
