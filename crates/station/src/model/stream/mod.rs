//! From the bytes of a reply, split anywhere, to its text, reasoning and calls. No I/O.
//!
//! An event's own shape says which API it belongs to.

mod anthropic;
mod calls;
mod chat;
mod complaint;
mod draft;
mod ending;
mod reasoning;
mod responses;
mod sse;
mod think;

use protocol::Usage;
use serde_json::Value;

pub use calls::Call;
pub use complaint::Complaint;
use draft::Draft;
pub use ending::Ending;
pub use reasoning::{Reasoning, Sealed};
use sse::{Decoder, Frame};

use crate::json;
use crate::limits::STREAM_EVENT_BYTES;

#[derive(Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Reasoning(String),
    /// A lone `</think>` arrived: the text so far was reasoning.
    TextWasReasoning,
    /// The call at this position of [`Gathered::calls`] began or grew.
    Call(usize),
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
    /// The server dropped a call that it could not read.
    BrokenCall,
}

/// What a reply holds besides its words.
#[derive(Debug, Default)]
pub struct Gathered {
    pub calls: Vec<Call>,
    pub usage: Usage,
    pub ending: Option<Ending>,
    pub reasoning_to_return: Option<Reasoning>,
}

#[derive(Default)]
pub struct Parser {
    decoder: Decoder,
    anthropic: anthropic::Reader,
    responses: responses::Reader,
    draft: Draft,
    saw_event: bool,
    is_over: bool,
}

impl Parser {
    pub fn gathered(&self) -> &Gathered {
        &self.draft.gathered
    }

    pub fn into_gathered(self) -> Gathered {
        self.draft.gathered
    }

    /// Whether the reply has ended, well or not. Later bytes mean nothing.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Takes the next bytes, or `None` at the end of the body. Pieces before a flaw are kept.
    pub fn push(&mut self, bytes: Option<&[u8]>, out: &mut Vec<Piece>) -> Result<(), Flaw> {
        let mut outcome = bytes.map_or(Ok(()), |bytes| self.take_bytes(bytes));
        self.is_over |= bytes.is_none() || outcome.is_err();
        if self.is_over {
            // Even with `[DONE]`, an error may have been written outside any event.
            outcome = outcome.and_then(|()| self.take_rest());
            self.draft.finish();
        }
        out.append(&mut self.draft.pieces);
        outcome
    }

    /// A line at a time, so that what follows `[DONE]` is ignored wherever the bytes were split.
    fn take_bytes(&mut self, bytes: &[u8]) -> Result<(), Flaw> {
        let too_large = |_| Flaw::TooLarge("An event from the model", STREAM_EVENT_BYTES);
        let mut lines = bytes.split_inclusive(|byte| matches!(byte, b'\r' | b'\n'));
        while !self.is_over
            && let Some(line) = lines.next()
        {
            for frame in self.decoder.push(line).map_err(too_large)? {
                self.take_frame(frame)?;
            }
        }
        Ok(())
    }

    fn take_rest(&mut self) -> Result<(), Flaw> {
        for frame in self.decoder.finish() {
            self.take_frame(frame)?;
        }
        self.draft.gathered.ending.map(drop).ok_or(Flaw::Cut)
    }

    fn take_frame(&mut self, frame: Frame) -> Result<(), Flaw> {
        match frame {
            Frame::Error(body) => Err(Flaw::Complaint(Complaint::from_body(&body))),
            Frame::Data(data) if data.trim_ascii() == b"[DONE]" => {
                self.draft.gathered.ending.get_or_insert(Ending::Complete);
                self.is_over = true;
                Ok(())
            }
            Frame::Data(data) => {
                self.saw_event = true;
                match json::parse(&data) {
                    Ok(value) => self.take_json(value),
                    Err(_) if !data.starts_with(b"{") || self.draft.gathered.ending.is_some() => {
                        Ok(())
                    }
                    Err(_) if self.is_over => Err(Flaw::Cut),
                    Err(error) => Err(unreadable(&error)),
                }
            }
            Frame::Stray(body) => {
                if let Ok(value) = json::parse(&body) {
                    self.take_json(value)?;
                }
                if self.saw_event || self.draft.gathered.ending.is_some() {
                    Ok(())
                } else {
                    Err(Flaw::NotAnApi)
                }
            }
        }
    }

    fn take_json(&mut self, value: Value) -> Result<(), Flaw> {
        if let Value::Array(values) = value {
            return values
                .into_iter()
                .try_for_each(|value| self.take_json(value));
        }
        if let Some(complaint) =
            Complaint::within(&value).or_else(|| Complaint::within(&value["choices"][0]))
        {
            return Err(Flaw::Complaint(complaint));
        }
        if !value.is_object() {
            return Ok(());
        }
        let draft = &mut self.draft;
        let is_chat = value.get("choices").is_some();
        if !is_chat && responses::is_event(&value) {
            self.is_over |= self.responses.take(&value, draft)?;
        } else if !is_chat && anthropic::is_event(draft::text(&value["type"])) {
            self.is_over |= self.anthropic.take(&value, draft)?;
        } else {
            chat::take(value, self.saw_event, draft)?;
        }
        draft.check_limits()
    }
}

/// Skipping a broken chunk would silently drop words from the answer.
fn unreadable(error: &serde_json::Error) -> Flaw {
    Flaw::Failed(format!(
        "it sent a chunk that cannot be read ({:?} error)",
        error.classify()
    ))
}
