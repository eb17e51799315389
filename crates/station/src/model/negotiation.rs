//! Getting one request accepted: what to change after each refusal, and when to give up. No I/O.

use std::time::Duration;

use super::dialect::{Dialect, Quirk};
use super::error::mentions;
use super::retry::{Advice, Retries};
use super::{Api, Feature, Message, ModelError, Request};

pub struct Refusal {
    pub error: ModelError,
    pub advice: Advice,
    /// The error's shape, the key or the model's name is Anthropic's.
    pub suggests_anthropic: bool,
}

/// Where the choice of an API stands.
enum Choice {
    /// Chat completions, for want of a setting or a sign.
    Open,
    /// Another API is being tried. If the server lacks it, this error of chat completions stands,
    /// or with `None` there is a way left to ask there.
    Trying(Option<ModelError>),
    Settled,
}

pub struct Negotiation {
    pub dialect: Dialect,
    choice: Choice,
    /// `None` for a request that is not worth a wait.
    retries: Option<Retries>,
}

impl Negotiation {
    pub fn new(dialect: Dialect, is_api_set: bool, retries: Option<Retries>) -> Self {
        let is_open = !is_api_set && dialect.api == Api::Chat;
        Self {
            dialect,
            choice: if is_open {
                Choice::Open
            } else {
                Choice::Settled
            },
            retries,
        }
    }

    /// How long to wait before asking again in `self.dialect`, or the error that stands.
    pub fn answer(
        &mut self,
        refusal: Refusal,
        request: &Request,
        max_tokens: Option<u32>,
    ) -> Result<Duration, ModelError> {
        let has_learned = self.dialect.learn(&refusal.error, max_tokens);
        if matches!(self.choice, Choice::Open)
            && let Some(api) = api_named_by(&refusal)
        {
            let is_mended = has_learned && self.dialect.has(Quirk::ToolsOrReasoning);
            self.dialect.api = api;
            self.choice = Choice::Trying((!is_mended).then_some(refusal.error));
            return Ok(Duration::ZERO);
        }
        let Refusal { error, advice, .. } = refusal;
        if has_learned || (error.refuses_reasoning() && withdraw_reasoning(request)) {
            return Ok(Duration::ZERO);
        }
        if let Some(wait) = (self.retries.as_mut()).and_then(|it| it.next_wait(&error, advice)) {
            return Ok(wait);
        }
        match std::mem::replace(&mut self.choice, Choice::Settled) {
            Choice::Trying(Some(first)) if is_unserved(&error) => Err(first),
            Choice::Trying(None) if may_be_the_apis_fault(&error, request) => {
                self.dialect.api = Api::Chat;
                Ok(Duration::ZERO)
            }
            _ => Err(error),
        }
    }
}

fn api_named_by(refusal: &Refusal) -> Option<Api> {
    let text = refusal.error.complaint();
    let elsewhere = [
        "/responses",
        "responses api",
        "not a chat model",
        "chatcompletion operation does not work",
        "not accessible via the /chat/completions",
    ];
    let wants_headers = matches!(&refusal.error, ModelError::Unauthorized(words) if words.contains("x-api-key"))
        || text.contains("anthropic-version");
    if mentions(&text, &elsewhere) {
        Some(Api::Responses)
    } else if wants_headers || (refusal.suggests_anthropic && is_unserved(&refusal.error)) {
        Some(Api::Anthropic)
    } else {
        None
    }
}

fn is_unserved(error: &ModelError) -> bool {
    matches!(
        error,
        ModelError::NotAnApi { .. } | ModelError::NotServed { .. }
    )
}

/// A gateway refuses a route that it lacks in any way at all, and a key may not cover it.
fn may_be_the_apis_fault(error: &ModelError, request: &Request) -> bool {
    match error {
        ModelError::Failed(_) => request.refused(error).is_none_or(|it| it == Feature::Tools),
        ModelError::Unauthorized(_) | ModelError::UnknownModel(_) => true,
        other => is_unserved(other),
    }
}

/// A signature can cover all that came before it, so it breaks when an old result is left out.
/// What the model thinks from here on is sent back as before.
fn withdraw_reasoning(request: &Request) -> bool {
    let mut has_changed = false;
    for message in &request.messages {
        if let Message::Assistant {
            reasoning: Some(reasoning),
            ..
        } = message
        {
            has_changed |= reasoning.withdraw();
        }
    }
    has_changed
}
