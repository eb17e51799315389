//! One reply of a model, read as it arrives.

use std::collections::VecDeque;
use std::time::Duration;

use protocol::Usage;
use serde_json::Value;

use super::chunk::{Chunk, Delta, text_of, usage_of};
use super::error::Complaint;
use super::sse::{Decoder, Frame};
use super::think::Splitter;
use super::{Call, Model, ModelError, calls};
use crate::json;
use crate::limits::{CALLS_PER_STEP, REPLY_BYTES, STREAM_EVENT_BYTES};

/// How long to wait for token counts from a server that has finished but keeps the stream open.
const USAGE_WAIT: Duration = Duration::from_secs(2);

#[derive(Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Reasoning(String),
    /// A lone `</think>` arrived: the text so far was reasoning.
    TextWasReasoning,
    /// The call at this position of [`Reply::calls`] began or grew.
    Call(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Complete,
    Length,
    Filtered,
}

pub struct Reply<'a> {
    model: &'a Model,
    /// `None` once the body is over.
    response: Option<reqwest::Response>,
    decoder: Decoder,
    splitter: Splitter,
    ready: VecDeque<Piece>,
    /// Reported after the pieces that came before it.
    failure: Option<ModelError>,
    saw_event: bool,
    size: usize,
    pub calls: Vec<Call>,
    pub usage: Usage,
    pub ending: Option<Ending>,
    /// Reasoning that came as `reasoning_content`, which DeepSeek wants back beside the calls.
    pub reasoning_to_return: Option<String>,
}

impl<'a> Reply<'a> {
    /// Reads up to the first piece, so that an error in place of any output is a refusal of
    /// the request even under status 200.
    pub(super) async fn open(
        model: &'a Model,
        response: reqwest::Response,
    ) -> Result<Self, ModelError> {
        let mut reply = Self {
            model,
            response: Some(response),
            decoder: Decoder::default(),
            splitter: Splitter::default(),
            ready: VecDeque::new(),
            failure: None,
            saw_event: false,
            size: 0,
            calls: Vec::new(),
            usage: Usage::default(),
            ending: None,
            reasoning_to_return: None,
        };
        if let Some(first) = reply.next().await? {
            reply.ready.push_front(first);
        }
        Ok(reply)
    }

    pub async fn next(&mut self) -> Result<Option<Piece>, ModelError> {
        while self.ready.is_empty() && self.response.is_some() {
            let mut pieces = Vec::new();
            if let Err(failure) = self.read(&mut pieces).await {
                self.failure = Some(failure);
                self.response = None;
            }
            if self.response.is_none() {
                self.splitter.finish(&mut pieces);
            }
            self.ready.extend(pieces);
        }
        match self.ready.pop_front() {
            Some(piece) => Ok(Some(piece)),
            None => self.failure.take().map_or(Ok(None), Err),
        }
    }

    async fn read(&mut self, out: &mut Vec<Piece>) -> Result<(), ModelError> {
        let Some(response) = &mut self.response else {
            return Ok(());
        };
        let patience = if self.ending.is_some() {
            USAGE_WAIT
        } else {
            self.model.timeout
        };
        let bytes = match tokio::time::timeout(patience, response.chunk()).await {
            Ok(Ok(Some(bytes))) => bytes,
            Err(_) if self.ending.is_none() => return Err(ModelError::Silent(patience)),
            _ => return self.close(out),
        };
        let too_large = |_| ModelError::TooLarge("An event from the model", STREAM_EVENT_BYTES);
        for frame in self.decoder.push(&bytes).map_err(too_large)? {
            if self.response.is_some() {
                self.take_frame(frame, out)?;
            }
        }
        // Even after `[DONE]`, an error may have been written outside any event.
        if self.response.is_none() {
            self.close(out)
        } else {
            Ok(())
        }
    }

    fn close(&mut self, out: &mut Vec<Piece>) -> Result<(), ModelError> {
        self.response = None;
        for frame in self.decoder.finish() {
            self.take_frame(frame, out)?;
        }
        self.ending.map(drop).ok_or(ModelError::Cut)
    }

    fn take_frame(&mut self, frame: Frame, out: &mut Vec<Piece>) -> Result<(), ModelError> {
        match frame {
            Frame::Error(body) => Err(self.model.error(None, Complaint::from_body(&body))),
            Frame::Data(data) if data.trim_ascii() == b"[DONE]" => {
                self.ending.get_or_insert(Ending::Complete);
                self.response = None;
                Ok(())
            }
            Frame::Data(data) => {
                self.saw_event = true;
                match json::parse(&data) {
                    Ok(value) => self.take_json(value, out),
                    Err(_) if !data.starts_with(b"{") || self.ending.is_some() => Ok(()),
                    Err(_) if self.response.is_none() => Err(ModelError::Cut),
                    Err(error) => Err(unreadable(&error)),
                }
            }
            Frame::Stray(body) => {
                if let Ok(value) = json::parse(&body) {
                    self.take_json(value, out)?;
                }
                if self.saw_event || self.ending.is_some() {
                    Ok(())
                } else {
                    Err(self.model.not_an_api())
                }
            }
        }
    }

    fn take_json(&mut self, value: Value, out: &mut Vec<Piece>) -> Result<(), ModelError> {
        if let Value::Array(values) = value {
            return values
                .into_iter()
                .try_for_each(|value| self.take_json(value, out));
        }
        if let Some(complaint) =
            Complaint::within(&value).or_else(|| Complaint::within(&value["choices"][0]))
        {
            return Err(self.model.error(None, complaint));
        }
        if !value.is_object() {
            return Ok(());
        }
        let chunk: Chunk = serde_json::from_value(value).map_err(|error| unreadable(&error))?;
        if chunk.usage.is_object() {
            self.usage = usage_of(&chunk.usage);
        }
        let Some(choice) = chunk.choices.into_iter().flatten().next() else {
            return Ok(());
        };
        let is_whole = choice.delta.is_none() && choice.message.is_some() && !self.saw_event;
        if let Some(delta) = choice.delta.or(choice.message) {
            self.take_delta(delta, out)?;
        }
        self.ending = match choice.finish_reason.as_deref() {
            None | Some("") if !is_whole => self.ending,
            Some("length") => Some(Ending::Length),
            Some("content_filter") => Some(Ending::Filtered),
            Some("error") => return Err(ModelError::Failed("it gave no reason".into())),
            _ => Some(Ending::Complete),
        };
        Ok(())
    }

    fn take_delta(&mut self, delta: Delta, out: &mut Vec<Piece>) -> Result<(), ModelError> {
        let mut reasoning = text_of(delta.reasoning_content);
        if reasoning.is_empty() {
            reasoning = text_of(delta.reasoning);
        } else {
            self.reasoning_to_return
                .get_or_insert_default()
                .push_str(&reasoning);
        }
        let text = text_of(delta.content) + &text_of(delta.refusal);
        self.size += reasoning.len() + text.len();
        if !reasoning.is_empty() {
            out.push(Piece::Reasoning(reasoning));
        }
        self.splitter.push(&text, out);
        for fragment in delta.tool_calls.into_iter().flatten() {
            out.push(Piece::Call(calls::absorb(&mut self.calls, fragment)));
            if self.calls.len() > CALLS_PER_STEP {
                return Err(ModelError::TooManyCalls);
            }
        }
        let in_calls: usize = self
            .calls
            .iter()
            .map(|call| call.name.len() + call.arguments.len())
            .sum();
        if self.size + in_calls > REPLY_BYTES {
            return Err(ModelError::TooLarge("The model's reply", REPLY_BYTES));
        }
        Ok(())
    }
}

/// Skipping a broken chunk would silently drop words from the answer.
fn unreadable(error: &serde_json::Error) -> ModelError {
    ModelError::Failed(format!(
        "it sent a chunk that cannot be read ({:?} error)",
        error.classify()
    ))
}
