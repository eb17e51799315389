use extension_state::api_error::{ApiError, Denial};
use extension_state::refresh::{Attempt, Plan, plan, settle};
use extension_state::worker::{Reply, Request};
use serde_json::json;

use crate::*;

fn attempt(name: &str) -> Attempt {
    Attempt {
        station: id(A),
        base_url: url(A),
        token: pair(name).refresh_token,
    }
}

fn refused(status: u16) -> ApiError {
    ApiError::Refused {
        status,
        message: String::new(),
    }
}

#[test]
fn a_token_that_was_already_replaced_needs_no_refresh() {
    let registry = after([sign_in(A, "new")]);
    let for_rejected = |name| plan(&registry, &id(A), Some(&pair(name).access_token));
    assert_eq!(for_rejected("old"), Plan::Use(pair("new").access_token));
    assert_eq!(for_rejected("new"), Plan::Rotate(attempt("new")));
}

#[test]
fn a_dead_token_signs_out_that_station_alone() {
    let mut registry = after([sign_in(A, "a"), sign_in(B, "b")]);
    assert_eq!(
        settle(&mut registry, attempt("a"), Err(refused(401))).reply,
        Err(ApiError::SignedOut)
    );
    assert_eq!(registry, after([add(A, ""), sign_in(B, "b")]));
}

#[test]
fn the_reason_for_a_sign_out_is_kept_until_the_next_sign_in() {
    let mut registry = after([sign_in(A, "a")]);
    let changed = Err(ApiError::Denied(Denial::PasswordChanged));
    settle(&mut registry, attempt("a"), changed);
    assert_eq!(json!(registry)["stations"][0]["ended"], "password-changed");
    assert_eq!(registry.auth(&id(A)), None);
    registry.apply(sign_in(A, "new"));
    assert_eq!(registry, after([sign_in(A, "new")]));
}

#[test]
fn an_outage_or_a_rate_limit_clears_nothing() {
    let limited = ApiError::RateLimited {
        wait_seconds: None,
        message: None,
    };
    for error in [
        ApiError::Unreachable,
        ApiError::TimedOut,
        ApiError::NotAStation,
        limited,
        refused(503),
        refused(403),
    ] {
        let mut registry = after([sign_in(A, "a")]);
        assert_eq!(
            settle(&mut registry, attempt("a"), Err(error.clone())).reply,
            Err(error)
        );
        assert_eq!(registry.auth(&id(A)), Some(&pair("a")));
    }
}

#[test]
fn a_refresh_that_ends_after_sign_out_is_discarded() {
    let mut registry = after([sign_in(A, "old"), Change::SignOut { id: id(A) }]);
    let settled = settle(&mut registry, attempt("old"), Ok(pair("new")));
    assert_eq!(registry.auth(&id(A)), None);
    assert_eq!(
        settled.discarded.unwrap().refresh_token,
        pair("new").refresh_token
    );
}

#[test]
fn a_pair_from_one_origin_is_never_stored_for_another() {
    let mut registry = after([sign_in(A, "same")]);
    let elsewhere = Attempt {
        base_url: url(B),
        ..attempt("same")
    };
    assert_eq!(
        settle(&mut registry, elsewhere, Ok(pair("new"))).reply,
        Err(ApiError::SignedOut)
    );
    assert_eq!(registry.auth(&id(A)), Some(&pair("same")));
}

#[test]
fn the_user_is_updated_by_a_reply_that_has_one_and_kept_by_one_that_has_none() {
    let renamed = User {
        nickname: "New".into(),
        ..User::default()
    };
    for (sent, stored) in [
        (renamed.clone(), renamed),
        (User::default(), pair("old").user),
    ] {
        let mut registry = after([sign_in(A, "old")]);
        settle(
            &mut registry,
            attempt("old"),
            Ok(Auth {
                user: sent,
                ..pair("new")
            }),
        );
        assert_eq!(
            registry.auth(&id(A)),
            Some(&Auth {
                user: stored,
                ..pair("new")
            })
        );
    }
}

#[test]
fn the_refresh_message_and_its_reply_have_their_public_shapes() {
    let request: Request =
        serde_json::from_value(json!({"type": "auth:refresh", "stationId": "st-e8zbyw"})).unwrap();
    assert_eq!(
        request,
        Request::Refresh {
            station_id: id(A),
            rejected: None
        }
    );
    let reply = Reply::new(Ok(Some(pair("a").access_token)));
    assert_eq!(json!(reply), json!({"ok": true, "accessToken": "access a"}));
    assert_eq!(
        json!(Reply::new(Err(ApiError::SignedOut))),
        json!({"ok": false, "error": "signed-out"})
    );
}
