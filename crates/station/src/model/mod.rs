//! A client for a model's API, tolerant of how real servers depart from each.
//!
//! `wire` writes a request, `stream` reads the reply, and `negotiation` answers a refusal.
//! The key goes to the configured address alone and is blanked from whatever a server says back.

mod address;
mod api;
mod dialect;
mod error;
mod inspect;
mod negotiation;
mod reply;
mod request;
mod retry;
mod sight;
mod stream;
mod temperature;
mod wire;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use reqwest::header::{self, HeaderMap, HeaderValue};

pub use address::{AddressError, ModelUrl};
pub use api::Api;
use dialect::{Dialect, Quirk};
pub use error::{Feature, ModelError};
use negotiation::{Negotiation, Refusal};
pub use reply::Reply;
pub use request::{FEW_TOOLS, Message, Request, ToolSpec};
use retry::{Advice, Retries};
use stream::Complaint;
pub use stream::{Call, Ending, Gathered, Piece, Reasoning};
pub use temperature::Temperature;
use wire::{Delivery, Wire};

use crate::config::ModelSettings;
use crate::lock;
use crate::secret::Secret;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const ERROR_BODY_BYTES: usize = 64 * 1024;
const QUOTED_CHARS: usize = 400;
const ANTHROPIC_VERSION: &str = "2023-06-01";
/// Reasoning counts against the limit on a reply. With a short answer, this stays under the 4,096
/// that older models allow.
const REASONING_TOKENS: u32 = 4000;
const PROBE_TOKENS: u32 = 32;

#[derive(Clone)]
pub struct Model {
    http: reqwest::Client,
    url: ModelUrl,
    name: String,
    key: Option<Secret>,
    timeout: Duration,
    temperature: Option<Temperature>,
    /// The user's setting, which no refusal overrules.
    api: Option<Api>,
    /// By name, how each model of this server was last spoken to with success.
    dialects: Arc<Mutex<HashMap<String, Dialect>>>,
    /// By name, whether each takes images, once that has been asked or shown.
    sights: Arc<Mutex<HashMap<String, bool>>>,
}

impl Model {
    pub fn new(settings: &ModelSettings) -> Result<Self, ModelError> {
        let (Some(url), Some(name)) = (&settings.url, &settings.name) else {
            return Err(ModelError::NotConfigured);
        };
        if let Some(key) = settings.key() {
            HeaderValue::try_from(key.expose()).map_err(|_| ModelError::UnsendableKey)?;
        }
        let mut http = http_client();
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
            key: settings.key().cloned(),
            timeout: settings.timeout(),
            temperature: settings.temperature,
            api: settings.api,
            dialects: Arc::default(),
            sights: Arc::default(),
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

    /// The API in use, which can change with the first reply.
    pub fn api(&self) -> Api {
        self.dialect().api
    }

    /// Starts a streamed reply, waiting out a busy server for a bounded time.
    /// Dropping the reply aborts the call.
    pub async fn stream(&self, request: &Request<'_>) -> Result<Reply<'_>, ModelError> {
        self.send(request, Delivery::Streamed).await
    }

    /// A short answer from one unstreamed request, which leaves room for reasoning beside
    /// `answer_tokens`. `None` if it did not fit.
    pub async fn complete(
        &self,
        request: &Request<'_>,
        answer_tokens: u32,
    ) -> Result<Option<String>, ModelError> {
        let within = |max_tokens| self.send(request, Delivery::Whole { max_tokens });
        let outcome = match within(answer_tokens.saturating_add(REASONING_TOKENS)).await {
            // vLLM counts the unused room against a small context.
            Err(ModelError::ContextOverflow(_)) => within(answer_tokens).await,
            outcome => outcome,
        };
        let mut reply = match outcome {
            // OpenAI makes an error of a reply that was all reasoning.
            Err(error) if error.complaint().contains("limit was reached") => return Ok(None),
            outcome => outcome?,
        };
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

    /// Whether the model replies at all. Its first few tokens show that, even if they are reasoning,
    /// so a slow one is given room to finish only if its server insists.
    pub async fn probe(&self) -> Result<(), ModelError> {
        let greeting = Message::user("Reply with one word.");
        let request = Request {
            messages: vec![&greeting],
            ..Request::default()
        };
        let max_tokens = PROBE_TOKENS;
        match self.send(&request, Delivery::Whole { max_tokens }).await {
            Err(ModelError::Failed(_)) => self.complete(&request, max_tokens).await.map(drop),
            outcome => outcome.map(drop),
        }
    }

    fn dialect(&self) -> Dialect {
        let known = lock(&self.dialects).get(&self.name).cloned();
        known.unwrap_or_else(|| Dialect::presumed(&self.url, self.api))
    }

    async fn send(
        &self,
        request: &Request<'_>,
        delivery: Delivery,
    ) -> Result<Reply<'_>, ModelError> {
        let retries = (delivery == Delivery::Streamed).then(Retries::default);
        let mut negotiation = Negotiation::new(self.dialect(), self.api.is_some(), retries);
        let mut was_refused = false;
        loop {
            let wire = Wire {
                request,
                delivery,
                model: &self.name,
                temperature: self.temperature,
                dialect: &negotiation.dialect,
            };
            let max_tokens = wire.max_tokens();
            let refusal = match self.accept(self.post(&wire).await?).await {
                Ok(reply) => {
                    // Otherwise a slow request would undo what another has learned meanwhile.
                    if was_refused {
                        lock(&self.dialects).insert(self.name.clone(), negotiation.dialect);
                    }
                    return Ok(reply);
                }
                Err(refusal) => refusal,
            };
            was_refused = true;
            tokio::time::sleep(negotiation.answer(*refusal, request, max_tokens)?).await;
        }
    }

    async fn post(&self, wire: &Wire<'_>) -> Result<reqwest::Response, ModelError> {
        let api = wire.dialect.api;
        let request = self
            .http
            .post(self.url.route_of(api, api.route()))
            .headers(self.headers(wire.dialect))
            .json(&wire.body());
        let sent = tokio::time::timeout(self.timeout, request.send()).await;
        sent.map_err(|_| ModelError::Silent(self.timeout))?
            .map_err(|error| unreachable(&self.url, error))
    }

    fn headers(&self, dialect: &Dialect) -> HeaderMap {
        let mut headers = HeaderMap::new();
        let is_anthropic = dialect.api == Api::Anthropic;
        if is_anthropic {
            headers.insert(
                "anthropic-version",
                HeaderValue::from_static(ANTHROPIC_VERSION),
            );
        }
        let (name, scheme) = if is_anthropic && !dialect.has(Quirk::BearerKey) {
            (header::HeaderName::from_static("x-api-key"), "")
        } else {
            (header::AUTHORIZATION, "Bearer ")
        };
        if let Some(key) = &self.key
            && let Ok(mut value) = HeaderValue::try_from(format!("{scheme}{}", key.expose()))
        {
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        headers
    }

    async fn accept(&self, mut response: reqwest::Response) -> Result<Reply<'_>, Box<Refusal>> {
        let (status, advice) = (response.status(), Advice::of(response.headers()));
        let is_claude = self.name.starts_with("claude")
            || (self.key.as_ref()).is_some_and(|key| key.expose().starts_with("sk-ant-"));
        let refusal = |error, is_anthropic: bool| {
            Box::new(Refusal {
                error,
                advice,
                suggests_anthropic: is_anthropic || is_claude,
            })
        };
        if status.is_success() {
            let reply = Reply::open(self, response).await;
            return reply.map_err(|error| refusal(error, false));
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
        let is_anthropic = complaint.is_anthropic;
        let error = self.error(Some(status.as_u16()), complaint);
        let is_not_served = (status.is_redirection() || matches!(status.as_u16(), 404 | 405))
            // OpenRouter answers 404 when no provider of the model has a feature.
            && !error.refuses(Feature::Tools)
            && !error.refuses(Feature::Images);
        let error = match error {
            ModelError::Failed(message) if is_not_served && is_explained => ModelError::NotServed {
                url: self.url.clone(),
                message,
            },
            ModelError::Failed(_) if is_not_served => self.not_an_api(),
            error => error,
        };
        Err(refusal(error, is_anthropic))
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

/// What all of the station's TLS is done with.
#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but it builds wherever Rust and a C compiler do"
)]
pub fn cryptography() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// The start of every HTTP client that the station makes. It follows no redirect.
pub fn http_client() -> reqwest::ClientBuilder {
    // An error means that a provider is installed already.
    let _ = cryptography().install_default();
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
