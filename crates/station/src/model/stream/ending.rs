//! Why a reply stopped, from each server's word for it.

use super::Flaw;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Complete,
    Length,
    Filtered,
}

const BROKEN_CALL: &[&str] = &["function_call_filter", "malformed", "unexpected_tool_call"];
const LENGTH: &[&str] = &["length", "max_tokens", "max_output", "context_window"];
const FILTERED: &[&str] = &[
    "filter",
    "safety",
    "recitation",
    "prohibited",
    "blocklist",
    "spii",
    "refusal",
    "sensitive",
    "guardrail",
];

impl Ending {
    /// Gemini adds its own cause to the word, as in `content_filter: RECITATION`.
    pub(super) fn named(reason: &str) -> Result<Self, Flaw> {
        let reason = reason.to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| reason.contains(word));
        match reason.as_str() {
            _ if has(BROKEN_CALL) => Err(Flaw::BrokenCall),
            _ if has(LENGTH) => Ok(Self::Length),
            _ if has(FILTERED) => Ok(Self::Filtered),
            "insufficient_system_resource" => Err(Flaw::Failed("it ran out of resources".into())),
            _ if has(&["error", "abort"]) => Err(Flaw::Failed("it gave no reason".into())),
            _ => Ok(Self::Complete),
        }
    }
}
