//! Reading a conversation's messages, and going back in it.

use axum::Json;
use axum::extract::{Path, State};
use protocol::{MessageId, Role, SessionId};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::extract::Params;
use super::{ApiError, Body, Reply, Shared, ok, sessions};
use crate::agent::check_question;
use crate::store::{Question, Replacement, Session, StoredMessage, User};

/// A stored message with the protocol's fields that this station never fills.
#[derive(Serialize)]
struct WireMessage {
    #[serde(flatten)]
    stored: StoredMessage,
    references_: &'static str,
    confidence: (),
    grounded: (),
}

fn to_wire(messages: Vec<StoredMessage>) -> Vec<WireMessage> {
    let wrap = |stored| WireMessage {
        stored,
        references_: "[]",
        confidence: (),
        grounded: (),
    };
    messages.into_iter().map(wrap).collect()
}

#[derive(Serialize)]
pub struct WholeSession {
    session: Value,
    messages: Vec<WireMessage>,
    usage: Value,
}

#[derive(Serialize)]
pub struct Page {
    messages: Vec<WireMessage>,
    has_more: bool,
}

#[derive(Deserialize)]
pub struct Edit {
    content: String,
}

pub async fn whole_session(State(station): Shared, session: Session) -> Reply<Json<WholeSession>> {
    let messages = station.store.messages(&session, u32::MAX, u32::MAX).await?;
    // The protocol gives these totals as strings.
    let total = |field: fn(&StoredMessage) -> Option<u64>| {
        messages.iter().filter_map(field).sum::<u64>().to_string()
    };
    let usage = json!({
        "totalInputTokens": total(|message| message.input_tokens),
        "totalOutputTokens": total(|message| message.output_tokens),
        "totalCachedTokens": total(|message| message.cached_tokens),
        "totalReasoningTokens": total(|message| message.reasoning_tokens),
        "totalDurationMs": total(|message| message.duration_ms),
        "messageCount": total(|message| (message.role == Role::Assistant).then_some(1)),
    });
    Ok(Json(WholeSession {
        session: sessions::describe(&session),
        messages: to_wire(messages),
        usage,
    }))
}

pub async fn page(State(station): Shared, session: Session, params: Params) -> Reply<Json<Page>> {
    let before = params.number("before").unwrap_or(u32::MAX);
    let messages = station
        .store
        .messages(&session, before, params.limit(100, 1000))
        .await?;
    // Messages are only ever removed from the end, so `seq` has no gaps.
    let has_more = messages.first().is_some_and(|oldest| oldest.seq > 0);
    Ok(Json(Page {
        messages: to_wire(messages),
        has_more,
    }))
}

pub async fn regenerate(State(station): Shared, session: Session) -> Reply {
    let claim = sessions::claim(&station, &session).await?;
    let question = station.store.rewind_to_last_question(&claim.hold).await?;
    let question = question.ok_or_else(|| ApiError::bad_request("No messages to regenerate"))?;
    Ok(Json(json!({"ok": true, "lastUserMessage": question})))
}

pub async fn edit(
    State(station): Shared,
    user: User,
    session: Session,
    Path((_, id)): Path<(SessionId, MessageId)>,
    Body(Edit { content }): Body<Edit>,
) -> Reply {
    let claim = sessions::claim(&station, &session).await?;
    let message = station
        .store
        .message(&session, &id)
        .await?
        .ok_or(ApiError::NotFound("Message"))?;
    if message.role != Role::User {
        return Err(ApiError::bad_request("Can only edit user messages"));
    }
    let new = Question {
        text: content,
        images: serde_json::from_str(&message.images).unwrap_or_default(),
        about: message.about.clone(),
    };
    check_question(&station, &user, &new.text, &new.images).await?;
    let replacement = Replacement { old: message, new };
    (station.store.edit_question(&claim.hold, &replacement)).await?;
    Ok(ok())
}
