//! Takes back a deletion. The wish is stored first, so it holds though the station is down.

use client::ApiError;
use protocol::{Session, SessionId};
use serde_json::json;

use crate::{
    link::{Link, session_path},
    remembered::Due,
};

/// Resolves to the conversation, where the station gives it.
pub async fn restore(link: Link, id: &SessionId) -> Result<Option<Session>, ApiError> {
    let remembered = link.remembered();
    remembered.set_due(id, Some(Due::Restoring));
    let reply = mark(link, id, "active").await;
    if matches!(reply, Ok(_) | Err(ApiError::NotFound)) && remembered.is_due(Due::Restoring, id) {
        remembered.set_due(id, None);
    }
    reply
}

/// A message to a conversation that any window has deleted brings it back.
pub async fn before_turn(link: Link, id: &SessionId) -> Result<(), ApiError> {
    if link.remembered().is_due(Due::Erasing, id) {
        restore(link, id).await?;
    }
    Ok(())
}

pub async fn mark(link: Link, id: &SessionId, status: &str) -> Result<Option<Session>, ApiError> {
    let change = json!({"status": status});
    let reply = link.api().patch(&session_path(id), &change).await?;
    Ok(serde_json::from_value(reply).ok())
}
