//! The client's types, held against exchanges recorded from a real Greenhouse server.
#![cfg(test)]

use std::{collections::BTreeSet, fs};

use protocol::*;
use serde::de::DeserializeOwned;
use serde_json::Value;

fn exchanges() -> Vec<(String, Value)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/recordings");
    let mut all = Vec::new();
    for file in fs::read_dir(folder).unwrap() {
        let recording: Value =
            serde_json::from_slice(&fs::read(file.unwrap().path()).unwrap()).unwrap();
        for exchange in recording["exchanges"].as_array().unwrap() {
            all.push((recording["scenario"].to_string(), exchange.clone()));
        }
    }
    all
}

fn read<T: DeserializeOwned>(scenario: &str, body: &Value) -> T {
    serde_json::from_value(body.clone()).unwrap_or_else(|error| panic!("{scenario}: {error}"))
}

#[test]
fn every_recorded_event_decodes_to_its_own_kind() {
    let mut kinds = BTreeSet::new();
    for (scenario, exchange) in exchanges() {
        for line in exchange["response"]["events"]
            .as_array()
            .into_iter()
            .flatten()
        {
            let mut events: Vec<Event> = Vec::new();
            Decoder::default()
                .push(format!("{line}\n").as_bytes(), &mut events)
                .unwrap();
            let again = serde_json::to_value(events.first()).unwrap();
            for field in [
                "type",
                "text",
                "id",
                "toolName",
                "toolCallId",
                "params",
                "input",
                "output",
                "title",
                "error",
            ] {
                assert_eq!(again[field], line[field], "{scenario}: {field} of {line}");
            }
            kinds.insert(line["type"].to_string());
        }
    }
    assert_eq!(kinds.len(), 12, "{kinds:?}");
}

#[test]
fn every_recorded_reply_that_the_extension_reads_decodes() {
    let mut routes = BTreeSet::new();
    for (scenario, exchange) in exchanges() {
        let (request, response) = (&exchange["request"], &exchange["response"]);
        let body = &response["body"];
        if response["status"]
            .as_u64()
            .is_some_and(|status| status >= 400)
        {
            assert_eq!(
                error_text(&body.to_string()).is_some(),
                body.is_object(),
                "{scenario}: {body}"
            );
            continue;
        }
        let path = request["path"].as_str().unwrap().split('?').next().unwrap();
        let path: Vec<_> = path.split('/').skip(2).collect();
        let route = match (request["method"].as_str().unwrap(), path.as_slice()) {
            ("POST", ["auth", "login" | "refresh"]) => {
                assert_eq!(
                    read::<SignedIn>(&scenario, body).user.email,
                    body["user"]["email"]
                );
                "sign-in"
            }
            ("GET", ["auth", "status"]) => {
                assert_eq!(read::<AuthStatus>(&scenario, body).extras, []);
                "status"
            }
            ("GET", ["profiles"]) => {
                assert_eq!(
                    read::<ProfileList>(&scenario, body).profiles[1]
                        .model_choices
                        .len(),
                    2
                );
                "profiles"
            }
            ("POST", ["sessions"]) | ("PATCH", ["sessions", _]) => {
                assert_eq!(read::<Session>(&scenario, body).id.as_str(), body["id"]);
                "session"
            }
            ("GET", ["sessions"]) => {
                let list = read::<SessionList>(&scenario, body).sessions;
                assert!(list.iter().all(|session| !session.updated_at.is_empty()));
                "sessions"
            }
            // The recording of a long session has a summary in place of its messages.
            ("GET", ["sessions", _]) if body["messages"].is_array() => {
                check_messages(&scenario, body);
                "messages"
            }
            ("GET", ["knowledge", "search"]) => {
                let hits = read::<SearchResults>(&scenario, body).results;
                assert!(hits.iter().all(|hit| !hit.title.is_empty()));
                "search"
            }
            ("GET", ["knowledge", "docs"]) => {
                assert_eq!(
                    read::<DocumentList>(&scenario, body).docs[0].scope(),
                    Scope::Team
                );
                "documents"
            }
            ("GET", ["knowledge", "docs", _]) => {
                assert_eq!(
                    read::<DocumentReply>(&scenario, body).doc.scope(),
                    Scope::Personal
                );
                "document"
            }
            ("POST", ["agent", "tools", tool, "call"]) => {
                assert_eq!(read::<ToolReply>(&scenario, body).tool, *tool);
                "tool"
            }
            ("POST", ["upload"]) => {
                assert!(read::<Upload>(&scenario, body).url.starts_with('/'));
                "upload"
            }
            _ => continue,
        };
        routes.insert(route);
    }
    assert_eq!(routes.len(), 11, "{routes:?}");
}

fn check_messages(scenario: &str, body: &Value) {
    let detail = read::<SessionDetail>(scenario, body);
    for (message, raw) in detail
        .messages
        .iter()
        .zip(body["messages"].as_array().unwrap())
    {
        assert_ne!(message.role, Role::Other, "{scenario}");
        assert_eq!(message.content, raw["content"], "{scenario}");
        if let Ok(steps) = serde_json::from_str::<Vec<Value>>(raw["pipeline"].as_str().unwrap()) {
            assert_eq!(message.pipeline.len(), steps.len(), "{scenario}");
        }
    }
}
