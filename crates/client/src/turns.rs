//! The requests that reach into a running turn, and the room for another.

use chrome::locks::{self, Lock};
use extension_state::api_error::ApiError;
use protocol::{ActionResult, CallId, CancelRequest, SessionId};
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::{Api, Chunks, settings::MCP_ENABLED};

/// Chrome opens six connections to a station. A turn holds one, and so do the link and a panel that
/// watches a turn of the worker's. With none left, no result could be posted.
const MOST_AT_ONCE: usize = 4;

impl Api {
    pub async fn post_result(
        &self,
        session: &SessionId,
        call: CallId,
        outcome: Result<Value, String>,
    ) -> Result<(), ApiError> {
        let (output, error) = match outcome {
            Ok(output) => (output, None),
            Err(error) => (Value::Null, Some(error)),
        };
        let result = ActionResult {
            session_id: session.clone(),
            call,
            output,
            error,
        };
        let _: IgnoredAny = self.post("/api/client-tools/result", &result).await?;
        Ok(())
    }

    pub async fn cancel_turn(&self, session: &SessionId) -> Result<IgnoredAny, ApiError> {
        self.post("/api/chat/cancel", &about(session)).await
    }

    /// The events of a lasting turn, from its first.
    pub async fn attach_to_turn(&self, session: &SessionId) -> Result<Chunks, ApiError> {
        let chunks = self.stream("/api/chat/attach", &about(session)).await?;
        // Every station that has such turns sends them.
        Ok(chunks.expecting_pings(true))
    }

    /// Counts a turn among those of all panels and the worker, until the result is dropped.
    pub async fn count_turn(&self) -> Option<Lock> {
        let name = format!("{}{}", self.turn_prefix(), js_sys::Math::random());
        locks::acquire(&name).await.ok()
    }

    /// The same for a new turn, if there is room for it.
    pub async fn admit_turn(&self) -> Result<Option<Lock>, ApiError> {
        self.admit(0).await
    }

    /// The same for watching a turn of the worker's, for which one place is kept.
    pub async fn admit_watcher(&self) -> Result<Option<Lock>, ApiError> {
        self.admit(1).await
    }

    async fn admit(&self, kept: usize) -> Result<Option<Lock>, ApiError> {
        let (counted, is_linked) = futures::join!(self.count_turn(), MCP_ENABLED.get());
        let (held, prefix) = (locks::held().await.unwrap_or_default(), self.turn_prefix());
        let limit = MOST_AT_ONCE - usize::from(is_linked);
        match held.iter().filter(|name| name.starts_with(&prefix)).count() > limit + kept {
            true => Err(ApiError::TooManyTurns { limit }),
            false => Ok(counted),
        }
    }

    fn turn_prefix(&self) -> String {
        format!("turn {} ", self.station_id().as_str())
    }
}

fn about(session: &SessionId) -> CancelRequest {
    CancelRequest {
        session_id: session.clone(),
    }
}
