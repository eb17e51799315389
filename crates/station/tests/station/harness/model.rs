//! A scripted model server.

use std::collections::{HashMap, VecDeque};
use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Response, StatusCode, Uri};
use axum::{Json, Router, routing::post};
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
    /// What is sent once the hold ends.
    tail: Bytes,
    /// Sent again and again after the body.
    filler: Option<&'static str>,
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
            tail: Bytes::new(),
            filler: None,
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

    /// Events that are named as well, as in the Responses API and Anthropic's.
    pub fn named_events(events: impl IntoIterator<Item = Value>) -> Self {
        let write = |event: Value| {
            format!(
                "event: {}\ndata: {event}\n\n",
                event["type"].as_str().unwrap()
            )
        };
        Self::raw(200, String::from_iter(events.into_iter().map(write)))
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self::raw(status, body.to_string())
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

    /// Sends none of its body before that.
    pub fn after(mut self, until: CancellationToken) -> Self {
        self.tail = std::mem::take(&mut self.body);
        self.held(until)
    }

    pub fn repeating(self, filler: &'static str) -> Self {
        Self {
            filler: Some(filler),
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
            self.tail
        });
        let response = self
            .headers
            .into_iter()
            .fold(Response::builder(), |response, (name, value)| {
                response.header(name, value)
            });
        let filler = stream::iter(self.filler.into_iter().cycle()).then(async |filler| {
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
            Bytes::from(filler)
        });
        let body = stream::iter([self.body])
            .chain(filler)
            .chain(rest)
            .map(Ok::<_, Infallible>);
        response
            .status(self.status)
            .body(Body::from_stream(body))
            .unwrap()
    }
}

#[derive(Clone)]
pub struct Received {
    pub route: String,
    pub headers: HeaderMap,
    pub body: Value,
}

#[derive(Default)]
struct Desk {
    queue: VecDeque<Script>,
    unstreamed: Option<Script>,
    unstreamed_first: VecDeque<Script>,
    received: Vec<Received>,
    descriptions: HashMap<String, Value>,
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
        let app = Router::new()
            .route("/v1/chat/completions", post(answer))
            .route("/v1/responses", post(answer))
            .route("/v1/messages", post(answer))
            .fallback(describe)
            .layer(DefaultBodyLimit::disable());
        tokio::spawn(axum::serve(listener, app.with_state(Arc::clone(&desk))).into_future());
        let model = Self { url, desk };
        model.describes_itself(
            "/v1/models",
            json!({"id": "sized", "context_length": 16384}),
        );
        model
    }

    /// Sets what a route says of the model. One that lists models has it as its only entry.
    pub fn describes_itself(&self, route: &str, mut description: Value) {
        if route.ends_with("/models") {
            description
                .as_object_mut()
                .unwrap()
                .entry("id")
                .or_insert(json!("scripted"));
            description = json!({"data": [description]});
        }
        self.desk
            .lock()
            .unwrap()
            .descriptions
            .insert(route.into(), description);
    }

    /// Queues replies to streamed requests. With none queued, the model echoes the last message,
    /// and has no API but chat completions.
    pub fn reply(&self, scripts: impl IntoIterator<Item = Script>) {
        self.desk.lock().unwrap().queue.extend(scripts);
    }

    /// Sets the reply to unstreamed requests, which ask for a title.
    pub fn title(&self, script: Script) {
        self.desk.lock().unwrap().unstreamed = Some(script);
    }

    /// Queues replies to unstreamed requests, ahead of the one that `title` sets.
    pub fn reply_unstreamed(&self, scripts: impl IntoIterator<Item = Script>) {
        self.desk.lock().unwrap().unstreamed_first.extend(scripts);
    }

    /// Every request so far.
    pub fn received(&self) -> Vec<Received> {
        self.desk.lock().unwrap().received.clone()
    }

    pub fn routes(&self) -> Vec<String> {
        self.received().into_iter().map(|it| it.route).collect()
    }

    /// The streamed requests so far.
    pub fn requests(&self) -> Vec<Value> {
        let bodies = self.received().into_iter().map(|it| it.body);
        bodies.filter(|body| body["stream"] != false).collect()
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
        let last = self.received().pop().unwrap();
        last.headers["authorization"].to_str().unwrap().into()
    }
}

async fn answer(
    State(desk): State<Arc<Mutex<Desk>>>,
    uri: Uri,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response<Body> {
    let mut desk = desk.lock().unwrap();
    let route = uri.path().trim_start_matches("/v1/").to_owned();
    let scripted = if body["stream"] == false {
        let first = desk.unstreamed_first.pop_front();
        first.or_else(|| desk.unstreamed.clone())
    } else {
        desk.queue.pop_front()
    };
    let script = scripted.unwrap_or_else(|| {
        if route != "chat/completions" {
            return Script::raw(404, "404 page not found");
        } else if body["stream"] == false {
            return Script::completion("Scripted title");
        }
        let last = &body["messages"].as_array().unwrap().last().unwrap()["content"];
        Script::text(&format!("Re: {}", last.as_str().unwrap_or_default()))
    });
    desk.received.push(Received {
        route,
        headers,
        body,
    });
    script.into_response()
}

async fn describe(
    State(desk): State<Arc<Mutex<Desk>>>,
    uri: Uri,
) -> Result<Json<Value>, StatusCode> {
    let description = desk.lock().unwrap().descriptions.get(uri.path()).cloned();
    description.map(Json).ok_or(StatusCode::NOT_FOUND)
}
