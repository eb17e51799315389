//! A scripted OpenAI-compatible endpoint.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Response};
use axum::{Json, Router, routing::get, routing::post};
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

/// One HTTP response.
#[derive(Clone)]
pub struct Script {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Bytes,
    /// The body stays open until this is cancelled.
    hold: Option<CancellationToken>,
    /// Cancelled when the response ends or its reader leaves.
    pub closed: CancellationToken,
}

pub fn chunk(delta: Value) -> Value {
    json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]})
}

/// A chunk with one whole tool call.
pub fn call(id: &str, name: &str, input: Value) -> Value {
    chunk(
        json!({"tool_calls": [{"index": 0, "id": id, "function": {"name": name, "arguments": input.to_string()}}]}),
    )
}

impl Script {
    pub fn raw(status: u16, body: impl Into<String>) -> Self {
        Self {
            status,
            headers: Vec::new(),
            body: body.into().into(),
            hold: None,
            closed: CancellationToken::new(),
        }
    }

    pub fn refusal(status: u16, message: &str) -> Self {
        Self::raw(status, json!({"error": {"message": message}}).to_string())
    }

    /// These events and no proper ending.
    pub fn events(chunks: impl IntoIterator<Item = Value>) -> Self {
        Self::raw(
            200,
            String::from_iter(chunks.into_iter().map(|chunk| format!("data: {chunk}\n\n"))),
        )
    }

    pub fn ending(chunks: impl IntoIterator<Item = Value>, reason: &str) -> Self {
        let end = json!({"choices": [{"delta": {}, "finish_reason": reason}]});
        let usage = json!({"choices": [], "usage": {"prompt_tokens": 7, "completion_tokens": 3}});
        Self::events(chunks.into_iter().chain([end, usage])).then("data: [DONE]\n\n")
    }

    pub fn text(text: &str) -> Self {
        Self::ending([chunk(json!({"content": text}))], "stop")
    }

    pub fn calls(chunks: impl IntoIterator<Item = Value>) -> Self {
        Self::ending(chunks, "tool_calls")
    }

    /// Says `text` and then nothing, for ever.
    pub fn stalled(text: &str) -> Self {
        Self::events([chunk(json!({"content": text}))]).held(CancellationToken::new())
    }

    pub fn completion(text: &str) -> Self {
        Self::raw(
            200,
            json!({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]})
                .to_string(),
        )
    }

    pub fn then(self, more: &str) -> Self {
        Self {
            body: [&self.body, more.as_bytes()].concat().into(),
            ..self
        }
    }

    pub fn held(self, until: CancellationToken) -> Self {
        Self {
            hold: Some(until),
            ..self
        }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    fn into_response(self) -> Response<Body> {
        let guard = self.closed.drop_guard();
        let rest = stream::once(async move {
            if let Some(hold) = self.hold {
                hold.cancelled().await;
            }
            drop(guard);
            Bytes::new()
        });
        let response = self
            .headers
            .into_iter()
            .fold(Response::builder(), |response, (name, value)| {
                response.header(name, value)
            });
        let body = stream::iter([self.body])
            .chain(rest)
            .map(Ok::<_, Infallible>);
        response
            .status(self.status)
            .body(Body::from_stream(body))
            .unwrap()
    }
}

#[derive(Default)]
struct Desk {
    queue: VecDeque<Script>,
    unstreamed: Option<Script>,
    requests: Vec<Value>,
    authorization: String,
}

pub struct Model {
    pub url: String,
    desk: Arc<Mutex<Desk>>,
}

impl Model {
    pub async fn start() -> Self {
        let desk = Arc::default();
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let listing = json!({"data": [{"id": "sized", "context_length": 16384}]});
        let app = Router::new()
            .route("/v1/models", get(async || Json(listing)))
            .route("/v1/chat/completions", post(answer))
            .layer(DefaultBodyLimit::disable());
        tokio::spawn(axum::serve(listener, app.with_state(Arc::clone(&desk))).into_future());
        Self { url, desk }
    }

    /// Queues replies to streamed requests. With none queued, the model echoes the last message.
    pub fn reply(&self, scripts: impl IntoIterator<Item = Script>) {
        self.desk.lock().unwrap().queue.extend(scripts);
    }

    /// Sets the reply to unstreamed requests, which ask for a title.
    pub fn title(&self, script: Script) {
        self.desk.lock().unwrap().unstreamed = Some(script);
    }

    /// The streamed requests so far.
    pub fn requests(&self) -> Vec<Value> {
        self.desk.lock().unwrap().requests.clone()
    }

    pub fn last_request(&self) -> Value {
        self.requests().pop().unwrap()
    }

    /// The content of the last request's messages that have this role.
    pub fn was_told(&self, role: &str) -> Vec<String> {
        let request = self.last_request();
        let messages = request["messages"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|message| message["role"] == role);
        messages
            .map(|message| message["content"].as_str().unwrap().to_owned())
            .collect()
    }

    pub fn offered_tools(&self) -> Vec<String> {
        let request = self.last_request();
        let tools = request["tools"].as_array().into_iter().flatten();
        tools
            .map(|tool| tool["function"]["name"].as_str().unwrap().to_owned())
            .collect()
    }

    pub fn authorization(&self) -> String {
        self.desk.lock().unwrap().authorization.clone()
    }
}

async fn answer(
    State(desk): State<Arc<Mutex<Desk>>>,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Response<Body> {
    let mut desk = desk.lock().unwrap();
    desk.authorization = headers
        .get("authorization")
        .map_or("", |value| value.to_str().unwrap())
        .into();
    if request["stream"] == false {
        return desk
            .unstreamed
            .clone()
            .unwrap_or_else(|| Script::completion("Scripted title"))
            .into_response();
    }
    let last = &request["messages"].as_array().unwrap().last().unwrap()["content"];
    let script = desk
        .queue
        .pop_front()
        .unwrap_or_else(|| Script::text(&format!("Re: {}", last.as_str().unwrap_or_default())));
    desk.requests.push(request);
    script.into_response()
}
