//! The events of Anthropic's Messages API, or one whole message.

use std::mem;

use serde_json::{Value, json};

use super::draft::{Draft, list, text, tokens};
use super::{Ending, Flaw};

/// The content block that is arriving. One ends before the next begins.
#[derive(Default)]
enum Block {
    #[default]
    Other,
    Thinking {
        thinking: String,
        signature: String,
    },
    /// `input` is what the block began with. It counts only if no more is streamed.
    Call {
        position: usize,
        input: String,
    },
}

#[derive(Default)]
pub struct Reader {
    block: Block,
    uncached: u64,
    cache_written: u64,
    cache_read: u64,
    output: u64,
    thinking: u64,
}

pub fn is_event(kind: &str) -> bool {
    kind.starts_with("message") || kind.starts_with("content_block_")
}

impl Reader {
    /// Returns whether the reply is over.
    pub fn take(&mut self, event: &Value, draft: &mut Draft) -> Result<bool, Flaw> {
        let index = event["index"].as_i64();
        match text(&event["type"]) {
            "message_start" => self.count(&event["message"]["usage"], draft),
            "content_block_start" => self.begin(&event["content_block"], index, draft),
            "content_block_delta" => self.extend(&event["delta"], index, draft),
            "content_block_stop" => self.end_block(draft),
            "message_delta" => {
                self.end_block(draft);
                self.count(&event["usage"], draft);
                if let Some(reason) = event["delta"]["stop_reason"].as_str() {
                    draft.gathered.ending = Some(Ending::named(reason)?);
                }
            }
            "message_stop" => {
                self.end_block(draft);
                draft.gathered.ending.get_or_insert(Ending::Complete);
                return Ok(true);
            }
            "message" if event["content"].is_array() => {
                for block in list(&event["content"]) {
                    self.begin(block, None, draft);
                    draft.check_limits()?;
                }
                self.end_block(draft);
                self.count(&event["usage"], draft);
                draft.gathered.ending = Some(Ending::named(text(&event["stop_reason"]))?);
            }
            _ => {}
        }
        Ok(false)
    }

    fn begin(&mut self, block: &Value, index: Option<i64>, draft: &mut Draft) {
        self.end_block(draft);
        match text(&block["type"]) {
            "text" => draft.say(text(&block["text"])),
            "thinking" => {
                self.block = Block::Thinking {
                    thinking: String::new(),
                    signature: String::new(),
                };
                self.think(block, draft);
            }
            "redacted_thinking" => draft.keep_sealed(block.clone()),
            "tool_use" => {
                self.block = Block::Call {
                    position: draft.begin_call(index, text(&block["id"]), text(&block["name"])),
                    input: block["input"].to_string(),
                }
            }
            _ => {}
        }
    }

    fn extend(&mut self, delta: &Value, index: Option<i64>, draft: &mut Draft) {
        match text(&delta["type"]) {
            "text_delta" => draft.say(text(&delta["text"])),
            "thinking_delta" | "signature_delta" => self.think(delta, draft),
            "input_json_delta" => {
                if let Some(position) = draft.call_at(index) {
                    draft.extend_call(position, text(&delta["partial_json"]));
                }
            }
            _ => {}
        }
    }

    fn think(&mut self, more: &Value, draft: &mut Draft) {
        draft.think(text(&more["thinking"]));
        if let Block::Thinking {
            thinking,
            signature,
        } = &mut self.block
        {
            *thinking += text(&more["thinking"]);
            *signature += text(&more["signature"]);
            draft.hold(text(&more["signature"]).len());
        }
    }

    fn end_block(&mut self, draft: &mut Draft) {
        match mem::take(&mut self.block) {
            Block::Thinking {
                thinking,
                signature,
            } => draft.keep_sealed(
                json!({"type": "thinking", "thinking": thinking, "signature": signature}),
            ),
            Block::Call { position, input } => {
                let is_unstreamed = draft.gathered.calls[position].arguments.is_empty();
                if is_unstreamed && !matches!(input.as_str(), "{}" | "null") {
                    draft.extend_call(position, &input);
                }
            }
            Block::Other => {}
        }
    }

    /// Each count is a running total, and an event may leave any out.
    fn count(&mut self, usage: &Value, draft: &mut Draft) {
        for (total, count) in [
            (&mut self.uncached, &usage["input_tokens"]),
            (
                &mut self.cache_written,
                &usage["cache_creation_input_tokens"],
            ),
            (&mut self.cache_read, &usage["cache_read_input_tokens"]),
            (&mut self.output, &usage["output_tokens"]),
            (
                &mut self.thinking,
                &usage["output_tokens_details"]["thinking_tokens"],
            ),
        ] {
            *total = tokens(count).max(*total);
        }
        let input = self.uncached + self.cache_written + self.cache_read;
        draft.count(input, self.cache_read, self.output, self.thinking);
    }
}
