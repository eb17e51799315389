//! A reply so far. Each API's events add to it in the same few ways.

use protocol::Usage;
use serde_json::Value;

use super::reasoning::Sealed;
use super::think::Splitter;
use super::{Call, Flaw, Gathered, Piece, Reasoning};
use crate::limits::{CALLS_PER_STEP, REPLY_BYTES};

/// What a kept block costs beside its text, so that a flood of tiny ones meets the limit too.
const BLOCK_BYTES: usize = 256;

#[derive(Default)]
pub struct Draft {
    pub gathered: Gathered,
    /// Those not yet handed on.
    pub pieces: Vec<Piece>,
    splitter: Splitter,
    has_text: bool,
    size: usize,
}

impl Draft {
    pub fn say(&mut self, text: &str) {
        self.size += text.len();
        self.has_text |= !text.is_empty();
        self.splitter.push(text, &mut self.pieces);
    }

    pub fn think(&mut self, text: &str) {
        self.size += text.len();
        if !text.is_empty() {
            self.pieces.push(Piece::Reasoning(text.to_owned()));
        }
    }

    pub fn returned(&mut self) -> &mut Reasoning {
        self.gathered.reasoning_to_return.get_or_insert_default()
    }

    pub fn keep_detail(&mut self, piece: Value) {
        let (size, before) = (piece.to_string().len(), self.returned().details.len());
        self.returned().add_detail(piece);
        self.size += size + (self.returned().details.len() - before) * BLOCK_BYTES;
    }

    pub fn keep_sealed(&mut self, block: Value) {
        self.size += block.to_string().len() + BLOCK_BYTES;
        let sealed = Sealed {
            block,
            follows_text: self.has_text,
            calls_before: self.gathered.calls.len(),
        };
        self.returned().sealed.push(sealed);
    }

    /// Counts what a reader holds back for now.
    pub fn hold(&mut self, bytes: usize) {
        self.size += bytes;
    }

    /// Starts a call that later events name by `index`, and returns its position.
    pub fn begin_call(&mut self, index: Option<i64>, id: &str, name: &str) -> usize {
        let position = self.gathered.calls.len();
        let mut call = Call::new(id, name, "");
        call.index = index;
        self.gathered.calls.push(call);
        self.pieces.push(Piece::Call(position));
        position
    }

    pub fn call_at(&self, index: Option<i64>) -> Option<usize> {
        let mut calls = self.gathered.calls.iter();
        calls.rposition(|call| call.index == index)
    }

    pub fn extend_call(&mut self, position: usize, arguments: &str) {
        if let Some(call) = self.gathered.calls.get_mut(position) {
            call.arguments += arguments;
            self.pieces.push(Piece::Call(position));
        }
    }

    /// `input` includes what was read from a cache, and `output` the reasoning.
    pub fn count(&mut self, input: u64, cached: u64, output: u64, reasoning: u64) {
        self.gathered.usage = Usage {
            input_tokens: input,
            output_tokens: output,
            total_tokens: input + output,
            cached_input_tokens: cached,
            reasoning_tokens: reasoning,
        };
    }

    pub fn check_limits(&self) -> Result<(), Flaw> {
        let calls = &self.gathered.calls;
        if calls.len() > CALLS_PER_STEP {
            Err(Flaw::TooManyCalls)
        } else if self.size + calls.iter().map(Call::size).sum::<usize>() > REPLY_BYTES {
            Err(Flaw::TooLarge("The model's reply", REPLY_BYTES))
        } else {
            Ok(())
        }
    }

    pub fn finish(&mut self) {
        self.splitter.finish(&mut self.pieces);
    }
}

/// Capped, so that no sum of counts can overflow.
pub fn tokens(count: &Value) -> u64 {
    count.as_u64().unwrap_or(0).min(u32::MAX.into())
}

/// Empty for what is not a string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Empty for what is not a list.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
