//! Replays exchanges recorded with a Greenhouse server, and holds the station's replies to the
//! same statuses and shapes. The model is scripted from each recorded stream.

mod shape;

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::harness::{Client, OWNER, PASSWORD, Script, World, chunk};

/// Where this station means to differ: the recording, the exchange, and its own status.
const DEPARTURES: &[(&str, usize, u16, &str)] = &[
    (
        "auth-login",
        4,
        200,
        "an email address is not case-sensitive",
    ),
    ("auth-login", 5, 401, "there are no disabled accounts"),
    ("auth-me", 2, 404, "no web app, so no preferences"),
    ("auth-me", 3, 404, "no web app, so no feature switches"),
    ("auth-me", 7, 400, "there is a logout route"),
    (
        "auth-refresh",
        7,
        401,
        "a refresh token works once, also under a race",
    ),
    (
        "auth-refresh",
        8,
        401,
        "a refresh token works once, also under a race",
    ),
    (
        "auth-refresh",
        10,
        200,
        "the recorded token was expired by hand",
    ),
    (
        "auth-status",
        4,
        405,
        "a preflight is refused as an unknown method",
    ),
    (
        "chat-request-errors",
        1,
        400,
        "broken JSON is the client's fault",
    ),
    (
        "chat-request-errors",
        6,
        400,
        "content that is not a string is the client's fault",
    ),
    (
        "client-tool-bad-result",
        2,
        400,
        "broken JSON is the client's fault",
    ),
];

struct Replay {
    world: World,
    /// Recorded ids and tokens, and this station's in their place.
    names: HashMap<String, String>,
    problems: Vec<String>,
}

impl Replay {
    async fn start() -> Self {
        let world = World::with_config("[model]\nchoices = [\"other\"]").await;
        let access = world.owner.grant["accessToken"].as_str().unwrap();
        let names = [
            ("tester@example.test", OWNER),
            ("Tester@Example.test", "Owner@Example.test"),
            ("<PASSWORD>", PASSWORD),
            ("<ACCESS_TOKEN_1>", access),
        ];
        let names = names
            .into_iter()
            .map(|(recorded, ours)| (recorded.into(), ours.into()))
            .collect();
        Self {
            world,
            names,
            problems: Vec::new(),
        }
    }

    async fn recording(&mut self, name: &str) {
        let path = format!(
            "{}/../protocol/fixtures/recordings/{name}.json",
            env!("CARGO_MANIFEST_DIR")
        );
        let recording: Value = std::fs::read_to_string(path).unwrap().parse().unwrap();
        for (n, exchange) in recording["exchanges"]
            .as_array()
            .unwrap()
            .iter()
            .enumerate()
        {
            let (at, recorded) = (format!("{name}[{n}]"), &exchange["response"]);
            let (status, reply) = self.exchange(exchange).await;
            let departure = DEPARTURES
                .iter()
                .find(|(recording, exchange, ..)| (*recording, *exchange) == (name, n));
            let expected = departure.map_or(recorded["status"].clone(), |(_, _, status, _)| {
                json!(status)
            });
            if expected != status {
                self.problems
                    .push(format!("{at} has status {status}, not {expected}: {reply}"));
            } else if let Some(events) = recorded["events"].as_array() {
                self.compare_streams(events, reply.as_array().unwrap(), &at);
            } else if departure.is_none() && recorded["body"].is_object() {
                self.problems
                    .extend(shape::differences(&recorded["body"], &reply, &at));
                self.learn_names(&recorded["body"], &reply);
            }
        }
    }

    async fn exchange(&mut self, exchange: &Value) -> (u16, Value) {
        self.stand_in_for_unseen_session(&exchange["request"]).await;
        let rename =
            |text: String, (recorded, ours): (&String, &String)| text.replace(recorded, ours);
        let exchange: Value = self
            .names
            .iter()
            .fold(exchange.to_string(), rename)
            .parse()
            .unwrap();
        let (request, body) = (&exchange["request"], &exchange["request"]["body"]);
        if let Some(form) = body.get("multipart") {
            return match (form["type"].as_str(), form["bytes"].as_u64()) {
                (Some("image/png"), Some(size @ 70..)) => {
                    self.world.owner.upload_png(size.try_into().unwrap()).await
                }
                (mime_type, _) => {
                    self.world
                        .owner
                        .upload(mime_type.unwrap_or("text/plain"), b"text")
                        .await
                }
            };
        }
        let mut call = self.world.server.anonymous().request(
            request["method"].as_str().unwrap(),
            request["path"].as_str().unwrap(),
        );
        for (name, value) in request["headers"].as_object().unwrap() {
            call = call.header(name, value.as_str().unwrap());
        }
        call = match body {
            Value::Null => call,
            Value::String(broken) => call.body(broken.clone()),
            json => call.body(json.to_string()),
        };
        match exchange["response"]["events"].as_array() {
            Some(recorded) => self.stream(call, body, recorded).await,
            None => Client::send(call).await,
        }
    }

    /// Most recordings begin with their session already made.
    async fn stand_in_for_unseen_session(&mut self, request: &Value) {
        let in_path = request["path"]
            .as_str()
            .unwrap()
            .strip_prefix("/api/sessions/")
            .and_then(|rest| rest.split('/').next());
        let id = in_path
            .or(request["body"]["session_id"].as_str())
            .filter(|id| id.len() == 36);
        if let Some(id) = id.filter(|id| !self.names.contains_key(*id)) {
            self.names.insert(
                id.into(),
                self.world.owner.new_session(Some("Fixed title")).await,
            );
        }
    }

    async fn stream(
        &self,
        call: reqwest::RequestBuilder,
        body: &Value,
        recorded: &[Value],
    ) -> (u16, Value) {
        self.world.model.reply(script(recorded));
        let mut response = call.send().await.unwrap();
        assert_eq!(response.headers()["content-type"], "application/x-ndjson");
        assert_eq!(
            response
                .headers()
                .get("x-session-id")
                .map(|id| id.to_str().unwrap()),
            body["session_id"].as_str()
        );
        let (mut bytes, mut events) = (Vec::new(), Vec::new());
        while let Some(more) = response.chunk().await.unwrap() {
            bytes.extend(more);
            while let Some(end) = bytes.iter().position(|byte| *byte == b'\n') {
                let event: Value = serde_json::from_slice(bytes.drain(..=end).as_slice()).unwrap();
                if let Some(id) = event.get("toolCallId") {
                    let result = recorded
                        .iter()
                        .find(|event| event["type"] == "tool-result" && event["id"] == *id)
                        .unwrap();
                    let result = json!({"session_id": body["session_id"], "toolCallId": id, "output": result["output"]});
                    self.world
                        .owner
                        .ok("POST", "/api/client-tools/result", result)
                        .await;
                }
                events.push(event);
            }
        }
        (response.status().as_u16(), events.into())
    }

    /// Each recorded event must have a counterpart of its shape, and the turn must end alike.
    fn compare_streams(&mut self, recorded: &[Value], ours: &[Value], at: &str) {
        for event in recorded {
            let fits = |candidate: &Value| {
                ["type", "finishReason", "toolName"]
                    .iter()
                    .all(|field| candidate[field] == event[field])
                    && shape::differences(event, candidate, "").is_empty()
            };
            // Here an image goes to the model itself, so there is no tool that describes it.
            if event["toolName"] != "analyze_image" && !ours.iter().any(fits) {
                self.problems
                    .push(format!("{at} has no event like {event} among {ours:?}"));
            }
        }
    }

    fn learn_names(&mut self, recorded: &Value, ours: &Value) {
        let fields = [
            "/id",
            "/accessToken",
            "/refreshToken",
            "/output/document/doc_id",
            "/messages/0/id",
            "/messages/1/id",
        ];
        for field in fields {
            if let (Some(Value::String(recorded)), Some(Value::String(ours))) =
                (recorded.pointer(field), ours.pointer(field))
            {
                self.names.entry(recorded.clone()).or_insert(ours.clone());
            }
        }
    }
}

/// The model's replies that would lead to these events.
fn script(events: &[Value]) -> Vec<Script> {
    let fragment = |event: &Value, function: Value| {
        chunk(json!({"tool_calls": [{"id": event["id"], "function": function}]}))
    };
    let (mut scripts, mut chunks) = (Vec::new(), Vec::new());
    for event in events {
        match event["type"].as_str().unwrap() {
            "text-delta" => chunks.push(chunk(json!({"content": event["text"]}))),
            "tool-call-start" => chunks.push(fragment(event, json!({"name": event["toolName"]}))),
            "tool-call-delta" => chunks.push(fragment(event, json!({"arguments": event["delta"]}))),
            "error" if chunks.is_empty() => scripts.push(Script::refusal(500, "Failed")),
            "error" => chunks.push(json!({"error": "Failed"})),
            "step-finish" => scripts.push(Script::ending(
                chunks.drain(..),
                event["finishReason"].as_str().unwrap(),
            )),
            _ => {}
        }
    }
    scripts
}

/// Replays the recordings in order against one station, since later ones use what earlier ones made.
async fn check(recordings: &str) {
    let mut replay = Replay::start().await;
    for name in recordings.split_whitespace() {
        replay.recording(name).await;
    }
    assert!(replay.problems.is_empty(), "{}", replay.problems.join("\n"));
}

#[tokio::test]
async fn accounts_and_profiles_have_the_recorded_shapes() {
    check("auth-status auth-me auth-login auth-refresh profiles").await;
}

#[tokio::test]
async fn sessions_have_the_recorded_shapes() {
    check("sessions-crud chat-edit-regenerate").await;
}

#[tokio::test]
async fn turns_have_the_recorded_shapes() {
    check("chat-text chat-reasoning chat-empty chat-length chat-fenced-blocks chat-ask-user chat-tool-invalid").await;
}

#[tokio::test]
async fn failures_have_the_recorded_shapes() {
    check(
        "chat-request-errors chat-error-401 chat-error-500 chat-error-chunk client-tool-bad-result",
    )
    .await;
}

#[tokio::test]
async fn client_actions_have_the_recorded_shapes() {
    check("client-tool-ok client-tool-error client-tool-null client-tool-no-output client-tool-string client-tool-parallel").await;
}

#[tokio::test]
async fn knowledge_and_uploads_have_the_recorded_shapes() {
    check("knowledge-mutation knowledge-search chat-server-tool upload-and-image-turn").await;
}
