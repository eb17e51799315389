//! One reply of a model, read as it arrives.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::stream::{Flaw, Gathered, Parser, Piece};
use super::{Model, ModelError};

/// How long to wait for token counts from a server that has finished but keeps the stream open.
const USAGE_WAIT: Duration = Duration::from_secs(2);

pub struct Reply<'a> {
    model: &'a Model,
    /// `None` once the body is over.
    response: Option<reqwest::Response>,
    parser: Parser,
    ready: VecDeque<Piece>,
    /// Reported after the pieces that came before it.
    failure: Option<ModelError>,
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
            parser: Parser::default(),
            ready: VecDeque::new(),
            failure: None,
        };
        if let Some(first) = reply.next().await? {
            reply.ready.push_front(first);
        }
        Ok(reply)
    }

    pub async fn next(&mut self) -> Result<Option<Piece>, ModelError> {
        // Keep-alives are not an answer, so they do not start the wait afresh.
        let (since, mut is_first) = (Instant::now(), true);
        while self.ready.is_empty() && self.response.is_some() {
            self.read(since, std::mem::take(&mut is_first)).await;
        }
        match self.ready.pop_front() {
            Some(piece) => Ok(Some(piece)),
            None => self.failure.take().map_or(Ok(None), Err),
        }
    }

    pub fn gathered(&self) -> &Gathered {
        self.parser.gathered()
    }

    pub fn into_gathered(self) -> Gathered {
        self.parser.into_gathered()
    }

    async fn read(&mut self, since: Instant, is_first: bool) {
        let Some(response) = &mut self.response else {
            return;
        };
        let has_ended = self.parser.gathered().ending.is_some();
        let patience = self.model.timeout;
        let deadline = match has_ended {
            true => (Instant::now() + USAGE_WAIT).min(since + patience),
            false => since + patience,
        };
        // A timeout gives way to whatever is ready, which with a flood would be for ever.
        let arrived = match Instant::now() < deadline {
            true => timeout_at(deadline, response.chunk()).await.ok(),
            false => None,
        };
        let is_silent = arrived.is_none() && !has_ended;
        let bytes = arrived.and_then(Result::ok).flatten();
        let mut pieces = Vec::new();
        self.failure = match self.parser.push(bytes.as_deref(), &mut pieces) {
            Ok(()) => None,
            Err(Flaw::Cut | Flaw::NotAnApi) if is_silent => Some(match is_first {
                true => ModelError::Silent(patience),
                false => ModelError::Idle(patience),
            }),
            Err(flaw) => Some(self.error(flaw)),
        };
        self.ready.extend(pieces);
        if self.parser.is_over() {
            self.response = None;
        }
    }

    fn error(&self, flaw: Flaw) -> ModelError {
        match flaw {
            Flaw::Complaint(complaint) => self.model.error(None, complaint),
            Flaw::Failed(cause) => ModelError::Failed(cause),
            Flaw::NotAnApi => self.model.not_an_api(),
            Flaw::Cut => ModelError::Cut,
            Flaw::TooLarge(what, limit) => ModelError::TooLarge(what, limit),
            Flaw::BrokenCall => ModelError::BrokenCall,
            Flaw::TooManyCalls => ModelError::TooManyCalls,
        }
    }
}
