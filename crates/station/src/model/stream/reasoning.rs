//! The reasoning of one reply, in the forms in which servers want it back.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value;

/// Each form goes back only as it came, since servers refuse a field that they do not know.
#[derive(Debug, Clone, Default)]
pub struct Reasoning {
    /// Where DeepSeek and Ollama want `text`, beside the calls.
    pub field: Option<&'static str>,
    pub text: String,
    /// Set on a reply of an earlier turn. Few servers get it, so it is no part of `text`.
    pub stored: Option<String>,
    /// OpenRouter's `reasoning_details`.
    pub details: Vec<Value>,
    pub sealed: Vec<Sealed>,
    /// How the Responses API labelled the reply's text.
    pub phase: Option<String>,
    /// Set through a request, which only borrows its messages.
    pub is_withdrawn: Arc<AtomicBool>,
}

/// Anthropic's signed thinking block, or an encrypted item of the Responses API.
#[derive(Debug, Clone)]
pub struct Sealed {
    pub block: Value,
    /// It must go back in its place among the reply's text and calls.
    pub follows_text: bool,
    pub calls_before: usize,
}

impl Reasoning {
    pub fn is_returned(&self) -> bool {
        !self.is_withdrawn.load(Ordering::Relaxed)
    }

    /// Leaves it out of later requests. `false` if that changes none.
    pub fn withdraw(&self) -> bool {
        let has_any = self.field.is_some() || !self.details.is_empty() || !self.sealed.is_empty();
        has_any && !self.is_withdrawn.swap(true, Ordering::Relaxed)
    }

    /// A signature covers a whole block, so the pieces in which one streams must be joined.
    pub(super) fn add_detail(&mut self, piece: Value) {
        let last = self.details.last_mut();
        match (last.filter(|last| continues(last, &piece)), piece) {
            (Some(Value::Object(block)), Value::Object(fields)) => {
                for (name, value) in fields {
                    let is_prose = matches!(name.as_str(), "text" | "summary");
                    match (block.entry(name).or_insert(Value::Null), value) {
                        (Value::String(so_far), Value::String(more)) if is_prose => {
                            *so_far += &more
                        }
                        (kept, value) if is_set(&value) => *kept = value,
                        _ => {}
                    }
                }
            }
            (_, piece) => self.details.push(piece),
        }
    }
}

/// What a piece of `reasoning_details` has that can be read.
pub fn prose_of(detail: &Value) -> &str {
    let prose = detail["text"].as_str().or(detail["summary"].as_str());
    prose.unwrap_or_default()
}

fn continues(block: &Value, piece: &Value) -> bool {
    let agree = |name| !is_set(&block[name]) || !is_set(&piece[name]) || block[name] == piece[name];
    let is_prose = piece["type"] == "reasoning.text" || piece["type"] == "reasoning.summary";
    // The signature comes last, and the next block may have the same index.
    let is_closed = is_set(&block["signature"]) && block["signature"] != piece["signature"];
    is_prose
        && block["type"] == piece["type"]
        && ["index", "id", "signature"].into_iter().all(agree)
        && (!is_closed || prose_of(piece).is_empty())
}

pub fn is_set(value: &Value) -> bool {
    !value.is_null() && value != ""
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn pieces_are_joined_up_to_their_signature_and_opaque_blocks_stay_apart() {
        let text = |text, signature| json!({"type": "reasoning.text", "index": 0, "text": text, "signature": signature});
        let opaque = |data| json!({"type": "reasoning.encrypted", "index": 0, "data": data});
        let mut reasoning = Reasoning::default();
        let first = [text("a", ""), text("b", ""), text("", "s1"), text("", "")];
        let rest = [text("c", ""), text("", "s2"), opaque("x"), opaque("y")];
        for piece in first.into_iter().chain(rest) {
            reasoning.add_detail(piece);
        }
        assert_eq!(
            reasoning.details,
            [text("ab", "s1"), text("c", "s2"), opaque("x"), opaque("y")]
        );
    }
}
