//! A turn as a stream of JSON lines, and the requests that reach into a running one.

use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::header;
use axum::response::{AppendHeaders, IntoResponse, Response};
use futures::Stream;
use protocol::{ActionResult, CallId, CancelRequest, ChatMessage, ChatRequest, Role, SessionId};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::extract::{invalid_json, read_body};
use super::lines::PING_EVERY;
use super::{ApiError, Body, Reply, Shared, ok};
use crate::agent::{self, Conversation, Events, TurnRequest};
use crate::json;
use crate::limits::{ABOUT_BYTES, LASTING_TURN_GRACE, REQUEST_BYTES, too_large};
use crate::profile::{self, Profile};
use crate::store::{Question, User};

pub async fn start(
    State(station): Shared,
    user: User,
    Body(mut chat): Body<ChatRequest>,
) -> Reply<Response> {
    let profile = chat
        .profile_id
        .as_ref()
        .map_or(Ok(profile::DEFAULT), Profile::find)?;
    let conversation = match &chat.session_id {
        Some(id) => Conversation::Stored {
            session: Box::new(
                station
                    .store
                    .session(&user, id)
                    .await?
                    .ok_or(ApiError::NotFound("Session"))?,
            ),
            question: (chat.messages.pop())
                .map(|message| question(message, chat.about))
                .transpose()?,
            replaces: chat.replaces,
        },
        None if chat.messages.is_empty() => {
            return Err(ApiError::bad_request(
                "Either session_id or messages is required",
            ));
        }
        None if chat
            .messages
            .iter()
            .any(|message| message.role == Role::Other) =>
        {
            return Err(ApiError::bad_request(
                "A message's role must be user or assistant",
            ));
        }
        None => Conversation::Stateless {
            profile,
            messages: chat.messages,
        },
    };
    let mut tools = station.toolbox(&user, conversation.profile());
    if chat.omit_write_tools {
        tools.remove_writers();
    } else {
        tools.add_plugins(&station.plugins, &user).await;
    }
    let request = TurnRequest {
        client_actions: chat.client_actions,
        guided: chat.guided,
        is_patient: chat.lasting,
        context_hint: chat.context_hint,
        model_choice: chat.model_override,
        ..TurnRequest::new(user.clone(), conversation, tools)
    };
    let mut events = agent::start(&station, request).await?;
    if let Some(session) = chat.session_id.clone().filter(|_| chat.lasting) {
        events = (station.lasting).keep(&user, session, events, LASTING_TURN_GRACE);
    }
    let session = AppendHeaders(chat.session_id.map(|id| ("x-session-id", id.0)));
    Ok((session, streamed(events)).into_response())
}

pub async fn attach(
    State(station): Shared,
    user: User,
    Body(request): Body<CancelRequest>,
) -> Reply<Response> {
    let events = match station.lasting.attach(&user.id, &request.session_id) {
        None => station.peers.attach(&user.id, &request.session_id).await?,
        here => here,
    };
    events
        .map(streamed)
        .ok_or(ApiError::NotFound("Running turn"))
}

fn streamed(events: Events) -> Response {
    let body = axum::body::Body::from_stream(lines(events, PING_EVERY));
    ([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response()
}

/// Answers once the partial answer is stored. With no turn running it does nothing.
pub async fn cancel(
    State(station): Shared,
    user: User,
    Body(request): Body<CancelRequest>,
) -> Reply {
    let session = station
        .store
        .session(&user, &request.session_id)
        .await?
        .ok_or(ApiError::NotFound("Session"))?;
    agent::stop(&station, &session).await?;
    Ok(ok())
}

/// An [`ActionResult`] whose output is still text, since parsed it may be far larger.
#[derive(Deserialize)]
struct PostedResult {
    session_id: SessionId,
    #[serde(rename = "toolCallId")]
    call: CallId,
    output: Option<Box<RawValue>>,
    error: Option<String>,
}

/// A result that nothing waits for is accepted too: it may have crossed with a cancel.
pub async fn action_result(State(station): Shared, user: User, request: Request) -> Reply {
    let body = read_body(request.into_body(), REQUEST_BYTES).await?;
    let posted: PostedResult = json::parse_uncounted(&body).map_err(invalid_json)?;
    drop(body);
    let output = posted.output.map(|raw| json::parse_result(raw.get()));
    let result = ActionResult {
        session_id: posted.session_id,
        call: posted.call,
        output: (output.transpose().map_err(invalid_json)?).unwrap_or_default(),
        error: posted.error,
    };
    if let Some(result) = station.turns.deliver(&user.id, result)
        && !station.peers.forward(&user.id, result).await?
    {
        return Err(ApiError::PeerAway);
    }
    Ok(ok())
}

fn question(message: ChatMessage, about: Value) -> Reply<Question> {
    if about.to_string().len() > ABOUT_BYTES {
        return Err(ApiError::TooLarge(too_large(
            "The question's `about`",
            ABOUT_BYTES,
        )));
    }
    if message.role != Role::User {
        return Err(ApiError::bad_request("The last message must be the user's"));
    }
    Ok(Question {
        text: message.content,
        images: message.images,
        about,
    })
}

fn lines(events: Events, ping_every: Duration) -> impl Stream<Item = serde_json::Result<Vec<u8>>> {
    futures::stream::unfold(events, move |mut events| async move {
        let batch = agent::next_batch(&mut events, ping_every).await?;
        let encoded = batch.iter().try_fold(Vec::new(), |mut bytes, event| {
            serde_json::to_writer(&mut bytes, event)?;
            bytes.push(b'\n');
            Ok(bytes)
        });
        Some((encoded, events))
    })
}

#[cfg(test)]
mod tests {
    use futures::StreamExt;

    use super::*;

    #[tokio::test]
    async fn a_quiet_stream_carries_pings_until_the_turn_ends() {
        let (turn, events) = tokio::sync::mpsc::unbounded_channel();
        let mut stream = Box::pin(lines(events, Duration::from_millis(1)).map(Result::unwrap));
        assert_eq!(stream.next().await.unwrap(), b"{\"type\":\"ping\"}\n");
        turn.send(protocol::Event::StepStart).unwrap();
        drop(turn);
        assert_eq!(
            stream.collect::<Vec<_>>().await,
            [b"{\"type\":\"step-start\"}\n"]
        );
    }
}
