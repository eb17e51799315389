//! The turn that answers one message of a channel.

use std::sync::Arc;

use protocol::{ErrorCode, Event, Role};

use super::{Entry, inbox};
use crate::agent::{self, Conversation, Events, StartError, TurnRequest};
use crate::store::{Attempt, Question, Session, Status, StoreError, Taken, User};
use crate::tools::{AskUser, Toolbox, plugin_tools};
use crate::{Station, profile};

/// Slack and Discord keep messages that begin with a slash for themselves.
const START_OVER: &str = "!new";

/// The sender is told each of these.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("This station has no account yet. Make one with `bridge-station user add`.")]
    NoOwner,
    #[error("{0}")]
    Turn(String),
    #[error("The turn was stopped before it finished.")]
    Stopped,
    #[error(
        "The station went down while it was answering this, and the turn is not run again, since it may have acted already."
    )]
    Lost,
    #[error("The answer is incomplete (it ended with \"{0}\").")]
    Cut(String),
    #[error("The model gave no answer.")]
    Silent,
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// What to send back to `place`: the answer, as much as there is, then any reason that it failed.
pub async fn reply(
    station: &Arc<Station>,
    entry: &Entry,
    place: &str,
    taken: &Arc<Taken>,
) -> String {
    let outcome = respond(station, entry, place, taken).await;
    outcome.unwrap_or_else(|failure| failure.to_string())
}

async fn respond(
    station: &Arc<Station>,
    entry: &Entry,
    place: &str,
    taken: &Arc<Taken>,
) -> Result<String, Failure> {
    let text = &taken.message.text;
    if taken.attempt == Attempt::Spent {
        return Err(Failure::Lost);
    }
    if text.trim().eq_ignore_ascii_case(START_OVER) {
        station
            .store
            .end_channel_session(entry.name(), place)
            .await?;
        return Ok("Your next message starts a new conversation.".into());
    }
    let owner = station.store.owner().await?.ok_or(Failure::NoOwner)?;
    let tools = listed_tools(station, entry, &owner).await;
    let session = session_at(station, &owner, entry.name(), place).await?;
    let tools = inbox::noting_writes(&tools, &station.store, taken);
    let last_message = async || {
        let history = station.store.history(&session, u32::MAX).await;
        history.map(|mut history| history.messages.pop())
    };
    let is_stored = taken.attempt == Attempt::Second
        && (last_message().await?).is_some_and(|it| it.role == Role::User && it.content == *text);
    let conversation = Conversation::Stored {
        session: Box::new(session.clone()),
        question: (!is_stored).then(|| Question {
            text: text.clone(),
            ..Question::default()
        }),
        replaces: None,
    };
    let events = agent::start(station, TurnRequest::new(owner, conversation, tools)).await?;
    let ending = ending_of(events).await;
    // The stored text, because the stream can hold what later proved to be reasoning.
    let answer = last_message()
        .await?
        .filter(|it| it.role == Role::Assistant);
    match (answer.as_ref().map_or("", |it| it.content.trim()), ending) {
        ("", ending) => Err(ending.err().unwrap_or(Failure::Silent)),
        (answer, Ok(())) => Ok(answer.into()),
        (answer, Err(failure)) => Ok(format!("{answer}\n\n{failure}")),
    }
}

async fn ending_of(mut events: Events) -> Result<(), Failure> {
    while let Some(event) = events.recv().await {
        match event {
            Event::Error {
                code: Some(ErrorCode::StationStopped),
                ..
            } => break,
            Event::Error { error, .. } => return Err(Failure::Turn(error)),
            Event::Finish { finish_reason, .. } => {
                return match finish_reason.as_str() {
                    // Out of steps, the model has itself said what remains.
                    "stop" | "tool-calls" => Ok(()),
                    "cancelled" => Err(Failure::Stopped),
                    _ => Err(Failure::Cut(finish_reason)),
                };
            }
            _ => {}
        }
    }
    Err(Failure::Stopped)
}

/// The conversation of `place`; a new one if the owner has archived or deleted the last.
async fn session_at(
    station: &Station,
    owner: &User,
    channel: &str,
    place: &str,
) -> Result<Session, StoreError> {
    let store = &station.store;
    let known = store.channel_session(owner, channel, place).await?;
    if let Some(session) = known.filter(|session| session.status == Status::Active) {
        return Ok(session);
    }
    let title = agent::title::cut_from(&format!("{channel} {place}"));
    let session = store
        .create_session(owner, profile::TEAM, channel, Some(&title))
        .await?;
    store.set_channel_session(place, &session).await?;
    Ok(session)
}

async fn listed_tools(station: &Station, entry: &Entry, owner: &User) -> Toolbox {
    let settings = &entry.settings;
    let mut tools = station.toolbox(owner, profile::TEAM);
    // Its question is a card, which only the side panel can show.
    tools.remove(AskUser::NAME);
    tools.retain(|name| settings.lists(name));
    let mut offered = Vec::from_iter(tools.specs().map(|spec| spec.name.clone()));
    let catalog = station.plugins.refresh().await;
    for tool in plugin_tools(&station.plugins, &catalog) {
        if settings.lists(tool.name()) && tool.runs().into_iter().all(|it| settings.lists(it)) {
            offered.push(tool.name().to_owned());
            tools.add(tool);
        }
    }
    for missing in (settings.capabilities.iter()).filter(|name| !offered.contains(name)) {
        tracing::warn!(
            "[{}] {missing:?} is listed but not offered: nothing provides it, it needs a browser, \
             or it is a workflow with a step that is not listed",
            entry.name()
        );
    }
    tools
}
