//! A client for any OpenAI-compatible chat API, tolerant of how real servers depart from it.
//!
//! The key goes to the configured address alone and is blanked from whatever a server says back.

mod address;
mod error;
mod inspect;
mod quirk;
mod reply;
mod request;
mod retry;
mod stream;
mod temperature;

use std::time::Duration;

use reqwest::header::{self, HeaderMap, HeaderValue};
use serde_json::{Value, json};

pub use address::{AddressError, ModelUrl};
pub use error::{Feature, ModelError};
use quirk::{Memory, Quirk};
pub use reply::Reply;
pub use request::{FEW_TOOLS, Message, Request, ToolSpec};
use retry::{Advice, Retries};
use stream::Complaint;
pub use stream::{Call, Ending, Gathered, Piece, Reasoning};
pub use temperature::Temperature;

use crate::config::ModelSettings;
use crate::secret::Secret;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const ERROR_BODY_BYTES: usize = 64 * 1024;
const QUOTED_CHARS: usize = 400;

#[derive(Clone)]
pub struct Model {
    http: reqwest::Client,
    url: ModelUrl,
    name: String,
    key: Option<Secret>,
    timeout: Duration,
    temperature: Option<Temperature>,
    memory: Memory,
}

impl Model {
    pub fn new(settings: &ModelSettings) -> Result<Self, ModelError> {
        let (Some(url), Some(name)) = (&settings.url, &settings.name) else {
            return Err(ModelError::NotConfigured);
        };
        let mut headers = HeaderMap::new();
        if let Some(key) = &settings.key {
            let mut value = HeaderValue::try_from(format!("Bearer {}", key.expose()))
                .map_err(|_| ModelError::UnsendableKey)?;
            value.set_sensitive(true);
            headers.insert(header::AUTHORIZATION, value);
        }
        let mut http = http_client().default_headers(headers);
        if url.is_loopback() {
            http = http.no_proxy();
        }
        if !url.is_https() {
            // Loading the system's certificates is slow, and fails where there are none.
            http = http.tls_certs_only([]);
        }
        Ok(Self {
            http: http.build().map_err(|error| unreachable(url, error))?,
            url: url.clone(),
            name: name.clone(),
            key: settings.key.clone(),
            timeout: settings.timeout(),
            temperature: settings.temperature,
            memory: Memory::default(),
        })
    }

    /// Another model of the same server.
    pub fn named(&self, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..self.clone()
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Starts a streamed reply, waiting out a busy server for a bounded time.
    /// Dropping the reply aborts the call.
    pub async fn stream(&self, request: &Request<'_>) -> Result<Reply<'_>, ModelError> {
        let mut retries = Retries::default();
        let mut quirks = self.memory.of(&self.name);
        loop {
            let mut body = request.to_wire(&self.name, true);
            let acting = request.uses(Feature::Tools).then_some(Temperature::ACTING);
            if let Some(temperature) = self.temperature.or(acting)
                && !quirks.contains(&Quirk::FixedTemperature)
            {
                body["temperature"] = json!(temperature);
            }
            let response = self.post(body).await?;
            let advice = Advice::of(response.headers());
            let error = match self.accept(response).await {
                Ok(reply) => {
                    self.memory.keep(&self.name, quirks);
                    return Ok(reply);
                }
                Err(error) => error,
            };
            if let Some(quirk) = Quirk::behind(&error).filter(|it| !quirks.contains(it)) {
                quirks.push(quirk);
                continue;
            }
            let wait = retries.next_wait(&error, advice).ok_or(error)?;
            tokio::time::sleep(wait).await;
        }
    }

    /// A short answer from one unstreamed request; `None` if it did not fit in `max_tokens`.
    pub async fn complete(
        &self,
        request: &Request<'_>,
        max_tokens: u32,
    ) -> Result<Option<String>, ModelError> {
        let attempt = async |limit_field: &str| {
            let mut body = request.to_wire(&self.name, false);
            body[limit_field] = json!(max_tokens);
            self.accept(self.post(body).await?).await
        };
        // Ollama knows only the older name, and OpenAI's reasoning models only the newer.
        let mut reply = match attempt("max_tokens").await {
            Err(ModelError::Failed(message)) if message.contains("max_completion_tokens") => {
                attempt("max_completion_tokens").await
            }
            outcome => outcome,
        }?;
        let mut text = String::new();
        while let Some(piece) = reply.next().await? {
            match piece {
                Piece::Text(more) => text += &more,
                Piece::TextWasReasoning => text.clear(),
                Piece::Reasoning(_) | Piece::Call(_) => {}
            }
        }
        Ok((reply.gathered().ending == Some(Ending::Complete)).then_some(text))
    }

    async fn post(&self, body: Value) -> Result<reqwest::Response, ModelError> {
        let request = self
            .http
            .post(self.url.route("chat/completions"))
            .json(&body);
        drop(body);
        let sent = tokio::time::timeout(self.timeout, request.send()).await;
        sent.map_err(|_| ModelError::Silent(self.timeout))?
            .map_err(|error| unreachable(&self.url, error))
    }

    async fn accept(&self, mut response: reqwest::Response) -> Result<Reply<'_>, ModelError> {
        let status = response.status();
        if status.is_success() {
            return Reply::open(self, response).await;
        }
        let mut body = Vec::new();
        while body.len() < ERROR_BODY_BYTES
            && let Ok(Ok(Some(bytes))) =
                tokio::time::timeout(CONNECT_TIMEOUT, response.chunk()).await
        {
            body.extend_from_slice(&bytes);
        }
        let mut complaint = Complaint::from_body(&body);
        if complaint.message.is_empty() || complaint.message.starts_with('<') {
            complaint = Complaint::new(format!("status {status}"));
        }
        // Web frameworks answer any unknown path with the status's own name, as JSON.
        let reason = status.canonical_reason().unwrap_or_default();
        let is_explained = complaint.is_from_api && !complaint.message.eq_ignore_ascii_case(reason);
        let error = self.error(Some(status.as_u16()), complaint);
        let is_not_served = (status.is_redirection() || matches!(status.as_u16(), 404 | 405))
            // OpenRouter answers 404 when no provider of the model has a feature.
            && !error.refuses(Feature::Tools)
            && !error.refuses(Feature::Images);
        Err(match error {
            ModelError::Failed(message) if is_not_served && is_explained => ModelError::NotServed {
                url: self.url.clone(),
                message,
            },
            ModelError::Failed(_) if is_not_served => self.not_an_api(),
            error => error,
        })
    }

    fn error(&self, status: Option<u16>, mut complaint: Complaint) -> ModelError {
        if let Some(key) = &self.key {
            complaint.message = complaint.message.replace(key.expose(), "[key]");
        }
        complaint.message = complaint
            .message
            .trim_end_matches('.')
            .chars()
            .take(QUOTED_CHARS)
            .collect();
        ModelError::classify(status, complaint)
    }

    fn not_an_api(&self) -> ModelError {
        ModelError::NotAnApi {
            url: self.url.clone(),
        }
    }
}

/// The start of every HTTP client that the station makes. It follows no redirect.
#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but it builds wherever Rust and a C compiler do"
)]
pub fn http_client() -> reqwest::ClientBuilder {
    // An error means that a provider is installed already.
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder()
        .user_agent(concat!("bridge-station/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        // llama.cpp and Node close an idle connection after 5 s, racing with its reuse.
        .pool_idle_timeout(Duration::from_secs(3))
}

fn unreachable(url: &ModelUrl, error: reqwest::Error) -> ModelError {
    let error = error.without_url();
    let mut cause: &dyn std::error::Error = &error;
    while let Some(deeper) = cause.source() {
        cause = deeper;
    }
    ModelError::Unreachable {
        url: url.clone(),
        cause: cause.to_string(),
    }
}

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
