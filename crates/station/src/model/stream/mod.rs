//! From the bytes of a reply, split anywhere, to its text, reasoning and calls. No I/O.

mod calls;
mod chunk;
mod complaint;
mod sse;
mod think;

use protocol::Usage;
use serde_json::Value;

pub use calls::Call;
use chunk::{Chunk, Delta, text_of, usage_of};
pub use complaint::Complaint;
use sse::{Decoder, Frame};
use think::Splitter;

use crate::json;
use crate::limits::{CALLS_PER_STEP, REPLY_BYTES, STREAM_EVENT_BYTES};

#[derive(Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Reasoning(String),
    /// A lone `</think>` arrived: the text so far was reasoning.
    TextWasReasoning,
    /// The call at this position of [`Gathered::calls`] began or grew.
    Call(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Complete,
    Length,
    Filtered,
}

/// Why a stream does not amount to a reply.
#[derive(Debug)]
pub enum Flaw {
    Complaint(Complaint),
    Failed(String),
    NotAnApi,
    Cut,
    TooLarge(&'static str, usize),
    TooManyCalls,
}

/// What a reply holds besides its words.
#[derive(Debug, Default)]
pub struct Gathered {
    pub calls: Vec<Call>,
    pub usage: Usage,
    pub ending: Option<Ending>,
    pub reasoning_to_return: Option<Reasoning>,
}

/// Reasoning that DeepSeek and Ollama want back beside the calls, in the field that it came in.
/// Other servers refuse a field that they do not know.
#[derive(Debug, Clone, Default)]
pub struct Reasoning {
    pub field: Option<&'static str>,
    pub text: String,
    /// Set on a reply of an earlier turn. Few servers get it, so it is no part of `text`.
    pub stored: Option<String>,
}

#[derive(Default)]
pub struct Parser {
    decoder: Decoder,
    splitter: Splitter,
    saw_event: bool,
    is_over: bool,
    size: usize,
    pub gathered: Gathered,
}

impl Parser {
    /// Whether the reply has ended, well or not. Later bytes mean nothing.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Takes the next bytes, or `None` at the end of the body. Pieces before a flaw are kept.
    pub fn push(&mut self, bytes: Option<&[u8]>, out: &mut Vec<Piece>) -> Result<(), Flaw> {
        let mut outcome = bytes.map_or(Ok(()), |bytes| self.take_bytes(bytes, out));
        self.is_over |= bytes.is_none() || outcome.is_err();
        if self.is_over {
            // Even with `[DONE]`, an error may have been written outside any event.
            outcome = outcome.and_then(|()| self.take_rest(out));
            self.splitter.finish(out);
        }
        outcome
    }

    /// A line at a time, so that what follows `[DONE]` is ignored wherever the bytes were split.
    fn take_bytes(&mut self, bytes: &[u8], out: &mut Vec<Piece>) -> Result<(), Flaw> {
        let too_large = |_| Flaw::TooLarge("An event from the model", STREAM_EVENT_BYTES);
        let mut lines = bytes.split_inclusive(|byte| matches!(byte, b'\r' | b'\n'));
        while !self.is_over
            && let Some(line) = lines.next()
        {
            for frame in self.decoder.push(line).map_err(too_large)? {
                self.take_frame(frame, out)?;
            }
        }
        Ok(())
    }

    fn take_rest(&mut self, out: &mut Vec<Piece>) -> Result<(), Flaw> {
        for frame in self.decoder.finish() {
            self.take_frame(frame, out)?;
        }
        self.gathered.ending.map(drop).ok_or(Flaw::Cut)
    }

    fn take_frame(&mut self, frame: Frame, out: &mut Vec<Piece>) -> Result<(), Flaw> {
        match frame {
            Frame::Error(body) => Err(Flaw::Complaint(Complaint::from_body(&body))),
            Frame::Data(data) if data.trim_ascii() == b"[DONE]" => {
                self.gathered.ending.get_or_insert(Ending::Complete);
                self.is_over = true;
                Ok(())
            }
            Frame::Data(data) => {
                self.saw_event = true;
                match json::parse(&data) {
                    Ok(value) => self.take_json(value, out),
                    Err(_) if !data.starts_with(b"{") || self.gathered.ending.is_some() => Ok(()),
                    Err(_) if self.is_over => Err(Flaw::Cut),
                    Err(error) => Err(unreadable(&error)),
                }
            }
            Frame::Stray(body) => {
                if let Ok(value) = json::parse(&body) {
                    self.take_json(value, out)?;
                }
                if self.saw_event || self.gathered.ending.is_some() {
                    Ok(())
                } else {
                    Err(Flaw::NotAnApi)
                }
            }
        }
    }

    fn take_json(&mut self, value: Value, out: &mut Vec<Piece>) -> Result<(), Flaw> {
        if let Value::Array(values) = value {
            return values
                .into_iter()
                .try_for_each(|value| self.take_json(value, out));
        }
        if let Some(complaint) =
            Complaint::within(&value).or_else(|| Complaint::within(&value["choices"][0]))
        {
            return Err(Flaw::Complaint(complaint));
        }
        if !value.is_object() {
            return Ok(());
        }
        let chunk: Chunk = serde_json::from_value(value).map_err(|error| unreadable(&error))?;
        if chunk.usage.is_object() {
            self.gathered.usage = usage_of(&chunk.usage);
        }
        let Some(choice) = chunk.choices.into_iter().flatten().next() else {
            return Ok(());
        };
        let is_whole = choice.delta.is_none() && choice.message.is_some() && !self.saw_event;
        if let Some(delta) = choice.delta.or(choice.message) {
            self.take_delta(delta, chunk.system_fingerprint == "fp_ollama", out)?;
        }
        self.gathered.ending = match choice.finish_reason.as_deref() {
            None | Some("") if !is_whole => self.gathered.ending,
            // Mistral has a name of its own for a full context, and DeepSeek for giving up.
            Some("length" | "model_length") => Some(Ending::Length),
            Some("content_filter") => Some(Ending::Filtered),
            Some("error") => return Err(Flaw::Failed("it gave no reason".into())),
            Some("insufficient_system_resource") => {
                return Err(Flaw::Failed("it ran out of resources".into()));
            }
            _ => Some(Ending::Complete),
        };
        Ok(())
    }

    fn take_delta(
        &mut self,
        delta: Delta,
        is_ollama: bool,
        out: &mut Vec<Piece>,
    ) -> Result<(), Flaw> {
        let (reasoning, returned_as) = match text_of(delta.reasoning_content) {
            text if text.is_empty() => (text_of(delta.reasoning), is_ollama.then_some("reasoning")),
            text => (text, Some("reasoning_content")),
        };
        if let Some(field) = returned_as.filter(|_| !reasoning.is_empty()) {
            let empty = Reasoning {
                field: Some(field),
                ..Reasoning::default()
            };
            self.gathered.reasoning_to_return.get_or_insert(empty).text += &reasoning;
        }
        let text = text_of(delta.content) + &text_of(delta.refusal);
        self.size += reasoning.len() + text.len();
        if !reasoning.is_empty() {
            out.push(Piece::Reasoning(reasoning));
        }
        self.splitter.push(&text, out);
        for fragment in delta.tool_calls.into_iter().flatten() {
            out.push(Piece::Call(calls::absorb(
                &mut self.gathered.calls,
                fragment,
            )));
            if self.gathered.calls.len() > CALLS_PER_STEP {
                return Err(Flaw::TooManyCalls);
            }
        }
        let in_calls: usize = self.gathered.calls.iter().map(Call::size).sum();
        if self.size + in_calls > REPLY_BYTES {
            return Err(Flaw::TooLarge("The model's reply", REPLY_BYTES));
        }
        Ok(())
    }
}

/// Skipping a broken chunk would silently drop words from the answer.
fn unreadable(error: &serde_json::Error) -> Flaw {
    Flaw::Failed(format!(
        "it sent a chunk that cannot be read ({:?} error)",
        error.classify()
    ))
}
