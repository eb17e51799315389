use extension_state::{address::BaseUrl, api_error::ApiError, registry::Registry};
use serde_json::{Value, json};
use session::lending::{PluginProblem, other_lenders, sort_replies};

#[test]
fn only_a_signed_in_loopback_station_lends_and_only_where_the_user_allowed_it() {
    let auth = json!({"accessToken": "a", "refreshToken": "r", "user": {"id": "u"}});
    let station = |id, url, auth: &Value| json!({"id": id, "baseUrl": url, "auth": auth});
    let registry: Registry = serde_json::from_value(json!({"stations": [
        station("team", "https://team.example", &auth),
        station("remote", "https://localhost.example", &auth),
        station("signed-out", "http://localhost:1", &Value::Null),
        station("local", "http://127.0.0.1:2", &auth),
    ]}))
    .unwrap();
    let url = |at: usize| registry.stations[at].base_url.clone();
    let lenders = |borrower, allowed: &[BaseUrl]| -> Vec<_> {
        let found = other_lenders(&registry, &url(borrower), allowed);
        found.iter().map(|station| station.id.to_string()).collect()
    };
    assert_eq!(lenders(0, &[url(0)]), ["local"]);
    assert!(lenders(0, &[url(1)]).is_empty());
    assert!(lenders(3, &[url(3)]).is_empty());
}

#[test]
fn a_borrower_is_told_why_it_has_no_plugins() {
    let station =
        serde_json::from_value(json!({"id": "a", "baseUrl": "http://localhost:1", "name": "Home"}))
            .unwrap();
    let problems = |reply, is_borrowing| sort_replies([(&station, reply)], is_borrowing).1;
    assert_eq!(
        problems(Err(ApiError::Unreachable), true),
        [PluginProblem::Down("Home".into())]
    );
    assert_eq!(problems(Ok(None), true), [PluginProblem::NoLender]);
    assert_eq!(problems(Ok(None), false), []);
}
