//! How one model must be spoken to, as its address and its refusals have shown.

use super::error::mentions;
use super::{Api, ModelError, ModelUrl};

/// A smaller number in a complaint about the output limit is not that limit.
const LEAST_OUTPUT_LIMIT: u32 = 256;

/// Unlike a refused [`Feature`](super::Feature), a quirk costs the user nothing, so it is met
/// without a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quirk {
    /// It takes no `temperature`, or only its own.
    FixedTemperature,
    /// Ollama knows only `max_tokens`, and OpenAI's reasoning models only `max_completion_tokens`.
    CompletionTokens,
    /// In chat completions, newer OpenAI models take tools only with `reasoning_effort: "none"`.
    ToolsOrReasoning,
    /// DeepSeek and Kimi want `reasoning_content` on every earlier reply.
    ReasoningOnEveryReply,
    /// Gemini wants a thought signature even on a call that it did not make.
    SignedCalls,
    /// Mistral takes no user message straight after a tool result, and Gemini no call straight
    /// after a reply.
    StrictOrder,
    /// Mistral takes only call ids of nine letters and digits. Those also suit a server that finds
    /// an id too long or too odd.
    ShortIds,
    /// It cannot turn some constraint of a tool's schema into a grammar.
    PlainSchemas,
    /// A model that does not reason refuses to be asked for its reasoning.
    NoEncryptedReasoning,
    /// An imitation of Anthropic's API that has no prompt cache.
    NoCacheControl,
    /// An imitation of Anthropic's API that wants the key as OpenAI does.
    BearerKey,
}

#[derive(Debug, Clone)]
pub struct Dialect {
    pub api: Api,
    /// The most output that may be asked for, once the server has named it.
    pub output_limit: Option<u32>,
    quirks: Vec<Quirk>,
}

impl Dialect {
    /// What is plain before the first request. Each of these would also be learned from a refusal.
    pub fn presumed(url: &ModelUrl, api: Option<Api>) -> Self {
        let quirks = if url.is_under("deepseek.com") {
            vec![Quirk::ReasoningOnEveryReply]
        } else if url.is_under("mistral.ai") {
            vec![Quirk::StrictOrder, Quirk::ShortIds]
        } else {
            Vec::new()
        };
        Self {
            api: api.unwrap_or_else(|| url.api()),
            output_limit: None,
            quirks,
        }
    }

    pub fn has(&self, quirk: Quirk) -> bool {
        self.quirks.contains(&quirk)
    }

    /// Takes up what `error` shows, of a request whose output limit was `asked`. `false` if it
    /// shows nothing new, so asking again always ends.
    pub fn learn(&mut self, error: &ModelError, asked: Option<u32>) -> bool {
        let text = error.complaint();
        if let Some(limit) = asked.and_then(|asked| lower_limit(&text, asked))
            && self.output_limit.is_none()
        {
            self.output_limit = Some(limit);
            return true;
        }
        let wants_bearer = self.api == Api::Anthropic
            && matches!(error, ModelError::Unauthorized(words) if !words.contains("x-api-key"));
        let mut shown = shown_by(&text).chain(wants_bearer.then_some(Quirk::BearerKey));
        let new = shown.find(|quirk| !self.has(*quirk));
        self.quirks.extend(new);
        new.is_some()
    }
}

fn shown_by(text: &str) -> impl Iterator<Item = Quirk> {
    let any = |phrases| mentions(text, phrases);
    let is_demand = any(&["passed back", "missing", "required", "must be provided"]);
    let signs = [
        (Quirk::FixedTemperature, any(&["temperature"])),
        (Quirk::CompletionTokens, any(&["max_completion_tokens"])),
        (
            Quirk::ToolsOrReasoning,
            any(&["reasoning_effort", "reasoning effort"]),
        ),
        (
            Quirk::ReasoningOnEveryReply,
            is_demand && any(&["reasoning_content"]),
        ),
        (
            Quirk::SignedCalls,
            is_demand && any(&["thought_signature", "thought signature", "thoughtsignature"]),
        ),
        (
            Quirk::StrictOrder,
            any(&[
                "unexpected role",
                "expected last role",
                "message_order",
                "function call turn comes",
            ]),
        ),
        (
            Quirk::ShortIds,
            any(&[
                "length of 9",
                "length 9",
                "].id'",
                "tool_use.id",
                "tool_use_id: string",
                "tooluseid",
            ]),
        ),
        (
            Quirk::PlainSchemas,
            any(&["grammar", "schema conversion", "at the top level"]),
        ),
        (
            Quirk::NoEncryptedReasoning,
            any(&[
                "encrypted content is not supported",
                "reasoning.encrypted_content",
            ]),
        ),
        (Quirk::NoCacheControl, any(&["cache_control"])),
    ];
    signs
        .into_iter()
        .filter_map(|(quirk, is_shown)| is_shown.then_some(quirk))
}

/// From "max_tokens: 32000 > 8192, which is the maximum", and the like.
fn lower_limit(text: &str, asked: u32) -> Option<u32> {
    let fields = ["max_tokens", "max_completion_tokens", "max_output_tokens"];
    // Digits that follow a hyphen are the date in a model's name.
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    let numbers = words.filter_map(|word| word.parse().ok());
    numbers
        .filter(|number| (LEAST_OUTPUT_LIMIT..asked).contains(number))
        .max()
        .filter(|_| mentions(text, &fields))
}
