//! A client of the station protocol, which decodes with the same types as the extension.

use std::collections::VecDeque;
use std::time::Duration;

use protocol::{Decoder, ErrorCode, Event, Message, NoticeCode, SessionDetail};
use reqwest::{RequestBuilder, Response};
use serde_json::{Value, json};

use super::PASSWORD;

/// Long, so that only a hang trips it.
pub const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    pub url: String,
    /// The reply to the sign-in, or null.
    pub grant: Value,
}

impl Client {
    pub fn new(url: &str) -> Self {
        let http = bridge_station::model::http_client()
            .no_proxy()
            .tls_certs_only([])
            .timeout(PATIENCE);
        Self {
            http: http.build().unwrap(),
            url: url.into(),
            grant: Value::Null,
        }
    }

    pub fn with_grant(&self, grant: Value) -> Self {
        Self {
            grant,
            ..self.clone()
        }
    }

    pub async fn login(&self, email: &str, password: &str) -> (u16, Value) {
        self.call(
            "POST",
            "/api/auth/login",
            json!({"email": email, "password": password}),
        )
        .await
    }

    pub async fn sign_in(&self, email: &str) -> Self {
        let (status, grant) = self.login(email, PASSWORD).await;
        assert_eq!(status, 200, "{grant}");
        self.with_grant(grant)
    }

    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        let request = self
            .http
            .request(method.parse().unwrap(), format!("{}{path}", self.url));
        match self.grant["accessToken"].as_str() {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    /// The status, and the body if it is JSON.
    pub async fn send(request: RequestBuilder) -> (u16, Value) {
        let response = request.send().await.unwrap();
        (
            response.status().as_u16(),
            response.json().await.unwrap_or_default(),
        )
    }

    pub async fn call(&self, method: &str, path: &str, body: Value) -> (u16, Value) {
        let request = self.request(method, path);
        Self::send(if body.is_null() {
            request
        } else {
            request.json(&body)
        })
        .await
    }

    pub async fn ok(&self, method: &str, path: &str, body: Value) -> Value {
        let (status, reply) = self.call(method, path, body).await;
        assert!(status < 300, "{method} {path}: {status} {reply}");
        reply
    }

    pub async fn get(&self, path: &str) -> Value {
        self.ok("GET", path, Value::Null).await
    }

    pub async fn status(&self, path: &str) -> u16 {
        self.call("GET", path, Value::Null).await.0
    }

    /// One field of each entry of the list `list` at `path`.
    pub async fn column(&self, path: &str, list: &str, field: &str) -> Value {
        self.get(path).await[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row[field].clone())
            .collect()
    }

    pub async fn new_session(&self, title: Option<&str>) -> String {
        let new = json!({"profile_id": "team", "channel": "browser", "title": title});
        self.ok("POST", "/api/sessions", new).await["id"]
            .as_str()
            .unwrap()
            .into()
    }

    pub async fn messages(&self, session: &str) -> Vec<Message> {
        serde_json::from_value::<SessionDetail>(self.get(&format!("/api/sessions/{session}")).await)
            .unwrap()
            .messages
    }

    pub async fn write_note(&self, input: Value) -> (u16, Value) {
        self.call(
            "POST",
            "/api/agent/tools/knowledge_mutation/call",
            json!({"input": input, "confirm": true}),
        )
        .await
    }

    /// Returns the new note's `doc_id`.
    pub async fn save_note(&self, title: &str, content: &str) -> String {
        let (_, reply) = self
            .write_note(
                json!({"action": "knowledge.create_doc", "title": title, "content": content}),
            )
            .await;
        reply["output"]["document"]["doc_id"]
            .as_str()
            .unwrap_or_else(|| panic!("{reply}"))
            .into()
    }

    pub async fn upload(&self, mime_type: &str, bytes: &[u8]) -> (u16, Value) {
        let head = format!(
            "--edge\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a\"\r\nContent-Type: {mime_type}\r\n\r\n"
        );
        let request = self
            .request("POST", "/api/upload")
            .header("content-type", "multipart/form-data; boundary=edge");
        Self::send(request.body([head.as_bytes(), bytes, b"\r\n--edge--\r\n"].concat())).await
    }

    /// Uploads `size` bytes that begin as a PNG does.
    pub async fn upload_png(&self, size: usize) -> (u16, Value) {
        let mut bytes = b"\x89PNG\r\n\x1a\n".to_vec();
        bytes.resize(size, 0);
        self.upload("image/png", &bytes).await
    }

    /// Starts a turn as the panel does; the fields of `changes` replace those of its request.
    pub async fn begin(&self, session: &str, question: &str, changes: Value) -> Turn {
        let mut body = json!({
            "session_id": session,
            "messages": [{"role": "user", "content": question}],
            "omit_write_tools": true,
            "client_actions": [{"name": "act", "description": "Acts.", "parameters": {"type": "object"}}],
        });
        body.as_object_mut()
            .unwrap()
            .extend(changes.as_object().unwrap().clone());
        self.stream("/api/chat", &body).await
    }

    pub async fn stream(&self, path: &str, body: &Value) -> Turn {
        let response = self.request("POST", path).json(body).send().await.unwrap();
        assert_eq!(response.status(), 200, "{:?}", response.text().await);
        Turn {
            client: self.clone(),
            session: body["session_id"].as_str().unwrap_or_default().into(),
            response,
            decoder: Decoder::default(),
            unread: VecDeque::new(),
            events: Vec::new(),
        }
    }

    pub async fn ask(&self, session: &str, question: &str, changes: Value) -> Turn {
        self.begin(session, question, changes).await.finish().await
    }
}

pub struct Turn {
    client: Client,
    session: String,
    response: Response,
    decoder: Decoder,
    unread: VecDeque<Event>,
    /// Those read so far.
    pub events: Vec<Event>,
}

impl Turn {
    async fn next(&mut self) -> Option<Event> {
        while self.unread.is_empty() {
            let mut events = Vec::new();
            self.decoder
                .push(&self.response.chunk().await.unwrap()?, &mut events)
                .unwrap();
            self.unread.extend(events);
        }
        let event = self.unread.pop_front()?;
        self.events.push(event.clone());
        Some(event)
    }

    pub async fn until_text(&mut self) {
        while !matches!(self.next().await.unwrap(), Event::TextDelta { .. }) {}
    }

    /// Reads up to the next request for an action, and returns its id.
    pub async fn until_request(&mut self) -> String {
        loop {
            if let Event::LocalToolRequest { tool_call_id, .. } = self.next().await.unwrap() {
                return tool_call_id.0;
            }
        }
    }

    pub async fn post_result(&self, id: &str, mut result: Value) {
        result["session_id"] = json!(self.session);
        result["toolCallId"] = json!(id);
        self.client
            .ok("POST", "/api/client-tools/result", result)
            .await;
    }

    /// Reads to the end, answering each action with its own input.
    pub async fn finish(mut self) -> Self {
        while let Some(event) = self.next().await {
            if let Event::LocalToolRequest {
                tool_call_id,
                params,
                ..
            } = event
            {
                self.post_result(&tool_call_id.0, json!({"output": params}))
                    .await;
            }
        }
        self
    }

    /// One field of every event of a type.
    pub fn field(&self, kind: &str, name: &str) -> Vec<Value> {
        let events = self
            .events
            .iter()
            .map(|event| serde_json::to_value(event).unwrap());
        events
            .filter(|event| event["type"] == kind)
            .map(|event| event[name].clone())
            .collect()
    }

    pub fn joined(&self, kind: &str, name: &str) -> String {
        self.field(kind, name)
            .iter()
            .filter_map(Value::as_str)
            .collect()
    }

    pub fn text(&self) -> String {
        self.joined("text-delta", "text")
    }

    pub fn ending(&self) -> String {
        self.joined("finish", "finishReason")
    }

    pub fn notices(&self) -> Vec<NoticeCode> {
        serde_json::from_value(self.field("notice", "code").into()).unwrap()
    }

    /// Asserts that the turn failed with `code`, in words that include `cause`.
    #[track_caller]
    pub fn assert_failed(&self, code: ErrorCode, cause: &str) {
        assert_eq!(
            self.field("error", "code"),
            [json!(code)],
            "{:?}",
            self.events
        );
        assert!(
            self.joined("error", "error").contains(cause),
            "{:?}",
            self.events
        );
        assert_eq!(self.ending(), "error");
    }
}
