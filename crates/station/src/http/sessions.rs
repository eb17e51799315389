//! Making, listing, changing and deleting conversations.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use protocol::NewSession;
use serde_json::{Value, json};

use super::extract::Params;
use super::{ApiError, Body, Reply, Shared, ok};
use crate::Station;
use crate::agent::{self, Claim, title};
use crate::limits::TITLE_CHARS;
use crate::profile::{self, Profile};
use crate::store::{Session, SessionFilter, SessionPatch, Status, User};

/// Sharing, tags and groups do not exist here; their fields have the values that say so.
pub fn describe(session: &Session) -> Value {
    json!({
        "id": session.id,
        "title": session.title,
        "status": session.status.as_str(),
        "profile_id": session.profile.id,
        "channel": session.channel,
        "user_id": session.user_id.as_str(),
        "pinned": session.pinned,
        "rating": session.rating,
        "comment": session.comment,
        "feedback": session.feedback,
        "created_at": session.created_at,
        "updated_at": session.updated_at,
        "app_id": null,
        "parent_session_id": null,
        "metadata": "{}",
        "is_owner": true,
        "shared": false,
        "share_count": 0,
        "tags": [],
        "group_id": null,
        "group_sort": 0,
        "pin_sort": 0,
    })
}

/// Ends any running turn, so that its answer cannot land after the change that follows.
pub async fn claim(station: &Station, session: &Session) -> Reply<Claim> {
    (agent::claim(station, session).await?).ok_or(ApiError::NotFound("Session"))
}

fn check_length(name: &str, text: Option<&str>) -> Reply<()> {
    if text.is_some_and(|text| text.chars().count() > TITLE_CHARS) {
        return Err(ApiError::BadRequest(format!(
            "The {name} is longer than the limit of {TITLE_CHARS} characters."
        )));
    }
    Ok(())
}

pub async fn create(
    State(station): Shared,
    user: User,
    Body(new): Body<NewSession>,
) -> Reply<(StatusCode, Json<Value>)> {
    let profile = new
        .profile_id
        .as_ref()
        .map_or(Ok(profile::DEFAULT), Profile::find)?;
    let title = new
        .title
        .as_deref()
        .filter(|title| !title.trim().is_empty());
    check_length("title", title)?;
    check_length("channel", new.channel.as_deref())?;
    let session = station
        .store
        .create_session(
            &user,
            profile,
            new.channel.as_deref().unwrap_or("web"),
            title,
        )
        .await?;
    Ok((StatusCode::CREATED, Json(describe(&session))))
}

pub async fn list(State(station): Shared, user: User, params: Params) -> Reply {
    let filter = SessionFilter {
        channel: params.text("channel"),
        status: params.text("status"),
        text: params.text("q"),
        pinned_first: params.flag("pinned_first"),
        limit: params.limit(200, 1000),
        offset: params.number("offset").unwrap_or(0),
    };
    let sessions: Value = station
        .store
        .sessions(&user, &filter)
        .await?
        .iter()
        .map(describe)
        .collect();
    Ok(Json(Value::from_iter([("sessions", sessions)])))
}

pub async fn update(
    State(station): Shared,
    session: Session,
    Body(patch): Body<SessionPatch>,
) -> Reply {
    check_length("title", patch.title.as_deref())?;
    let session = station
        .store
        .update_session(&session, patch)
        .await?
        .ok_or(ApiError::NotFound("Session"))?;
    Ok(Json(describe(&session)))
}

/// With `if_deleted`, it finishes a deletion that could be undone, unless it has been.
pub async fn delete(State(station): Shared, session: Session, params: Params) -> Reply {
    let only_if = params.flag("if_deleted").then_some(Status::Deleted);
    let in_use = || ApiError::Conflict("The conversation is in use again, so it was kept.".into());
    if only_if.is_some_and(|status| status != session.status) {
        return Err(in_use());
    }
    let _seat = agent::stop(&station, &session).await?;
    let is_gone = station.store.delete_session(&session, only_if).await?;
    (is_gone || only_if.is_none()).then(ok).ok_or_else(in_use)
}

pub async fn pin(State(station): Shared, session: Session) -> Reply {
    station.store.pin_session(&session, true).await?;
    Ok(ok())
}

pub async fn unpin(State(station): Shared, session: Session) -> Reply {
    station.store.pin_session(&session, false).await?;
    Ok(ok())
}

pub async fn generate_title(State(station): Shared, session: Session) -> Reply {
    let first = station.store.messages(&session, 1, 1).await?.pop();
    let question = first
        .ok_or_else(|| ApiError::bad_request("There are no messages to make a title from"))?
        .content;
    let from_model = match station.model(None) {
        Ok(model) => title::ask_model(&model, &question).await,
        Err(_) => None,
    };
    let title = from_model.unwrap_or_else(|| title::cut_from(&question));
    station
        .store
        .update_session(
            &session,
            SessionPatch {
                title: Some(title.clone()),
                ..SessionPatch::default()
            },
        )
        .await?;
    Ok(Json(json!({"title": title})))
}
