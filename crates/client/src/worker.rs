//! Asking the worker, which alone writes the registry.

use std::time::Duration;

use chrome::runtime::send_message;
use extension_state::api_error::ApiError;
use extension_state::registry::{Change, StationId};
use extension_state::worker::{Reply, Request};
use protocol::AccessToken;

use crate::browser_fault;

/// A worker that panics sends no reply. One that is merely slow carries on after this.
const REPLY_LIMIT: Duration = Duration::from_secs(45);

pub(crate) async fn change(changes: Vec<Change>) -> Result<(), ApiError> {
    ask(&Request::Change { changes }).await
}

/// Resolves once a token that succeeds `rejected` is stored.
pub(crate) async fn refresh(station: &StationId, rejected: AccessToken) -> Result<(), ApiError> {
    ask(&Request::Refresh {
        station_id: station.clone(),
        rejected: Some(rejected),
    })
    .await
}

async fn ask(request: &Request) -> Result<(), ApiError> {
    let reply: Option<Reply> = match send_message(request, REPLY_LIMIT).await {
        Ok(reply) => reply,
        // Chrome stopped the worker before it replied. Every request is safe to repeat, and
        // repeating it starts a new worker.
        Err(_) => send_message(request, REPLY_LIMIT)
            .await
            .map_err(browser_fault)?,
    };
    reply.ok_or(ApiError::TimedOut)?.outcome().map(drop)
}
