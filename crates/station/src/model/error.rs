//! What can go wrong with a model, in words that name the cause and the next step.

use std::time::Duration;

use protocol::ErrorCode;

use super::ModelUrl;
use super::stream::Complaint;

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error(
        "No model is set. Choose one on the extension's options page, start the station with --model-url and --model, or set them in config.toml."
    )]
    NotConfigured,
    #[error(
        "The model's key has characters that cannot be sent. Check BRIDGE_MODEL_KEY or config.toml."
    )]
    UnsendableKey,
    #[error(
        "Cannot reach the model at {url} ({cause}). Start the model server, or correct --model-url."
    )]
    Unreachable { url: ModelUrl, cause: String },
    #[error(
        "{url} is not a model API. Set --model-url to an OpenAI-compatible base address, which usually ends in /v1."
    )]
    NotAnApi { url: ModelUrl },
    #[error(
        "The server at {url} refused the request: {message}. Check --model, and that --model-url is an OpenAI-compatible base address, which usually ends in /v1."
    )]
    NotServed { url: ModelUrl, message: String },
    #[error(
        "The model server refused the key ({0}). Check BRIDGE_MODEL_KEY or the key in config.toml."
    )]
    Unauthorized(String),
    #[error("The model server does not have that model ({0}). Download it, or correct --model.")]
    UnknownModel(String),
    #[error(
        "The model server is busy or its rate limit is reached ({0}). Wait a little and try again."
    )]
    Busy(String, Option<Duration>),
    #[error(
        "The model server's content rules blocked the request ({0}). Reword it, start a new conversation, or choose another model."
    )]
    Moderated(String),
    #[error("The model wrote a tool call that its server could not read. Try again.")]
    BrokenCall,
    #[error("The account at the model server has no quota left ({0}). Check its plan and billing.")]
    OutOfQuota(String),
    #[error(
        "This is too long for the model's context ({0}). Shorten the message, or give the model a larger context."
    )]
    ContextOverflow(String),
    #[error("The model server reported an error: {0}. Try again, or see that server's log.")]
    Failed(String),
    #[error("The connection to the model broke before the answer was complete. Try again.")]
    Cut,
    #[error("The model sent nothing for {} seconds. Try again, or raise timeout_seconds in config.toml.", .0.as_secs())]
    Silent(Duration),
    #[error("The model's server kept the connection open, but sent no part of an answer for {} seconds. Try again, or raise timeout_seconds in config.toml.", .0.as_secs())]
    Idle(Duration),
    #[error("{} Ask for less at a time.", crate::limits::too_large(.0, *.1))]
    TooLarge(&'static str, usize),
    #[error(
        "The model asked for more than {} actions at once. Ask for less at a time.",
        crate::limits::CALLS_PER_STEP
    )]
    TooManyCalls,
}

/// A part of a request that a server can refuse and that we can do without.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    Tools,
    /// More than [`FEW_TOOLS`](super::FEW_TOOLS) tools.
    ManyTools,
    Images,
    /// `stream_options`, which asks for token counts.
    Usage,
    /// A system message, and two user messages in a row.
    FreeRoles,
    /// `response_format`, which holds the reply to a schema.
    Shape,
}

const OVERFLOW: &[&str] = &[
    "context_length_exceeded",
    "context length",
    "context window",
    "context size",
    "context overflow",
    "maximum context",
    "prompt is too long",
    "prompt too long",
    "input is too long",
    "too many tokens",
    "maximum number of tokens",
    "maximum model length",
    "exceed context limit",
];
const MODERATION: &[&str] = &[
    "moderation",
    "flagged",
    "guardrail",
    "request blocked",
    "content_filter",
    "content_policy",
    "content policy",
    "content management policy",
];
const NO_QUOTA: &[&str] = &[
    "insufficient_quota",
    "credit balance is too low",
    "key limit exceeded",
];
const UNSUPPORTED: &[&str] = &[
    "not support",
    "n't support",
    "unsupported",
    "only supported",
    "not enabled",
    "not allowed",
    "not permitted",
    "requires --",
    "no endpoints found",
    "missing data",
    "not a multimodal",
    "unknown",
    "unrecognized",
];

impl ModelError {
    /// Names the error behind a server's complaint. Servers agree on neither status nor wording.
    pub(super) fn classify(status: Option<u16>, complaint: Complaint) -> Self {
        let status = complaint.status(status);
        let Complaint {
            message,
            code,
            wait,
            is_quota_spent,
            ..
        } = complaint;
        let text = format!("{message} {code}").to_lowercase();
        match status {
            // A blocked image is left to `refuses`, so that the conversation can go on without it.
            None | Some(400 | 403) if mentions(&text, MODERATION) && !names(&text, &["image"]) => {
                Self::Moderated(message)
            }
            _ if status == Some(402) || is_quota_spent || mentions(&text, NO_QUOTA) => {
                Self::OutOfQuota(message)
            }
            Some(403) if mentions(&text, &["country", "region"]) || mentions(&text, MODERATION) => {
                Self::Failed(message)
            }
            Some(401 | 403) => Self::Unauthorized(message),
            // Gemini's status for a wrong key.
            Some(400) if mentions(&text, &["api key not valid", "valid api key"]) => {
                Self::Unauthorized(message)
            }
            // One request over the tokens allowed in a minute, which no wait will let through.
            Some(429) if text.contains("request too large") => Self::ContextOverflow(message),
            // A gateway's status for whatever the provider refused.
            Some(502) if mentions(&text, OVERFLOW) => Self::ContextOverflow(message),
            Some(408 | 409 | 429 | 502..=504 | 529) => Self::Busy(message, wait),
            _ if status == Some(413) || mentions(&text, OVERFLOW) => Self::ContextOverflow(message),
            _ if text.contains("model")
                && mentions(&text, &["not found", "not_found", "does not exist"]) =>
            {
                Self::UnknownModel(message)
            }
            _ => Self::Failed(message),
        }
    }

    pub fn code(&self) -> ErrorCode {
        match self {
            Self::NotConfigured => ErrorCode::NoModel,
            Self::Unreachable { .. } | Self::Cut | Self::Silent(_) | Self::Idle(_) => {
                ErrorCode::ModelDown
            }
            Self::NotAnApi { .. } => ErrorCode::NotAModel,
            Self::UnsendableKey | Self::Unauthorized(_) => ErrorCode::ModelKey,
            Self::Busy(..) => ErrorCode::ModelBusy,
            Self::UnknownModel(_)
            | Self::NotServed { .. }
            | Self::OutOfQuota(_)
            | Self::ContextOverflow(_)
            | Self::Failed(_)
            | Self::Moderated(_)
            | Self::BrokenCall
            | Self::TooLarge(..)
            | Self::TooManyCalls => ErrorCode::ModelFailed,
        }
    }

    /// In lower case, what the server said of a request that it might take in another form.
    pub(super) fn complaint(&self) -> String {
        match self {
            Self::Failed(message) | Self::NotServed { message, .. } => message.to_lowercase(),
            _ => String::new(),
        }
    }

    /// Whether the complaint is about reasoning that was sent back.
    pub(super) fn refuses_reasoning(&self) -> bool {
        let subjects = [
            "signature",
            "thinking",
            "encrypted",
            "reasoning_details",
            "reasoning_content",
            "'reasoning'",
            "'rs_",
        ];
        let text = self.complaint();
        mentions(&text, &subjects) && !mentions(&text, &["passed back", "is missing"])
    }

    /// Whether the server's complaint is that it cannot take `feature`.
    pub fn refuses(&self, feature: Feature) -> bool {
        let Self::Failed(message) = self else {
            return false;
        };
        let text = message.to_lowercase();
        let lacks = |subjects| names(&text, subjects) && mentions(&text, UNSUPPORTED);
        match feature {
            // Such a model does call tools, if it is asked in another way.
            Feature::Tools if mentions(&text, &["reasoning_effort", "/responses"]) => false,
            Feature::Tools => lacks(&["tool", "function call", "functions"]),
            Feature::ManyTools => names(&text, &["tool"]) && text.contains("128"),
            // Any complaint counts, such as Ollama's about a GIF: an image is replayed in every
            // later turn, so it would otherwise end the conversation for good.
            Feature::Images => names(
                &text,
                &["image", "vision", "multimodal", "content must be a string"],
            ),
            Feature::Shape => mentions(
                &text,
                &["format", "schema", "grammar", "json", "structured"],
            ),
            Feature::Usage => text.contains("stream_options"),
            Feature::FreeRoles => {
                mentions(&text, &["must alternate", "successive user"]) || lacks(&["system role"])
            }
        }
    }
}

pub(super) fn mentions(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

/// Like `mentions`, but not inside the name of a model, such as `llama3.2-vision`.
fn names(text: &str, subjects: &[&str]) -> bool {
    let mut places = subjects
        .iter()
        .flat_map(|subject| text.match_indices(subject));
    places.any(|(at, _)| !text[..at].ends_with(|c: char| c.is_alphanumeric() || "-_/:".contains(c)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(message: &str) -> ModelError {
        ModelError::classify(Some(400), Complaint::new(message))
    }

    #[test]
    fn each_servers_way_of_refusing_a_feature_is_recognised() {
        for (message, feature) in [
            (
                "registry.ollama.ai/library/smol:latest does not support tools",
                Feature::Tools,
            ),
            ("tools param requires --jinja flag", Feature::Tools),
            (
                "\"auto\" tool choice requires --enable-auto-tool-choice",
                Feature::Tools,
            ),
            (
                "this model is missing data required for image input",
                Feature::Images,
            ),
            (
                "Invalid content type. image_url is only supported by certain models.",
                Feature::Images,
            ),
            (
                "Unrecognized request argument supplied: stream_options",
                Feature::Usage,
            ),
            (
                "Conversation roles must alternate user/assistant",
                Feature::FreeRoles,
            ),
        ] {
            assert!(error(message).refuses(feature), "{message}");
        }
    }

    #[test]
    fn a_models_name_is_not_a_complaint() {
        assert!(
            !error("library/llama3.2-vision:latest does not support tools")
                .refuses(Feature::Images)
        );
        assert!(!error("llama3-groq-tool-use does not support images").refuses(Feature::Tools));
    }

    #[test]
    fn a_complaint_about_one_tool_is_not_a_refusal_of_tools() {
        assert!(
            !error("Invalid schema for tools[0]: array items are missing").refuses(Feature::Tools)
        );
    }
}
