//! The agent loop. A turn knows nothing of HTTP: it takes a [`TurnRequest`] and yields events.
//!
//! A turn always ends with `finish`, sent only after its answer is stored.

mod aging;
mod calls;
mod client_actions;
mod context;
mod form;
mod lasting;
mod ledger;
mod peers;
mod pictures;
mod promise;
mod prompt;
mod reading;
mod replay;
mod running;
mod small;
mod step;
pub mod title;
mod transcript;
mod turn;
mod written;

use std::sync::Arc;
use std::time::Duration;

use protocol::{ChatMessage, ClientAction, Event, MessageId, Role};
use tokio::sync::mpsc;

pub(crate) use client_actions::with_properties;
use form::Form;
pub use lasting::LastingTurns;
use ledger::Ledger;
pub use peers::Peers;
pub use prompt::ROLE;
pub use running::{Claim, RunningTurns, claim, stop};
use transcript::Transcript;
use turn::Turn;

use crate::Station;
use crate::limits::{IMAGES_PER_MESSAGE, MESSAGE_BYTES, too_large};
use crate::profile::Profile;
use crate::store::{History, Question, Session, StoreError, User};
use crate::tools::Toolbox;

/// A turn's events. Dropping the receiver cancels the turn, which keeps its partial answer.
pub type Events = mpsc::UnboundedReceiver<Event>;
/// Unbounded, so that a stalled reader cannot hold up a cancel; the limits bound what it queues.
type Sender = mpsc::UnboundedSender<Event>;

/// The events that are ready, or a ping after `quiet` without any. `None` once the turn has ended.
pub async fn next_batch(events: &mut Events, quiet: Duration) -> Option<Vec<Event>> {
    const MOST: usize = 256;
    let mut batch = Vec::new();
    match tokio::time::timeout(quiet, events.recv_many(&mut batch, MOST)).await {
        Ok(0) => None,
        Ok(_) => Some(batch),
        Err(_) => Some(vec![Event::Ping]),
    }
}

pub enum Conversation {
    /// With no question, the session's last one is answered again.
    Stored {
        session: Box<Session>,
        question: Option<Question>,
        /// The stored question whose place it takes, once it has an answer.
        replaces: Option<MessageId>,
    },
    /// Nothing is stored, and there are no client actions.
    Stateless {
        profile: &'static Profile,
        messages: Vec<ChatMessage>,
    },
}

impl Conversation {
    pub fn profile(&self) -> &'static Profile {
        match self {
            Self::Stored { session, .. } => session.profile,
            Self::Stateless { profile, .. } => profile,
        }
    }
}

pub struct TurnRequest {
    pub user: User,
    pub conversation: Conversation,
    /// The tools that the station runs itself; see [`Station::toolbox`].
    pub tools: Toolbox,
    pub client_actions: Vec<ClientAction>,
    /// The client actions are the extension's, and the model is to be taught their use.
    pub guided: bool,
    /// A client action may take as long as it likes, since a card may wait for hours.
    pub is_patient: bool,
    /// Shown to the model for this turn, and never stored.
    pub context_hint: Option<String>,
    pub model_choice: Option<String>,
}

impl TurnRequest {
    pub fn new(user: User, conversation: Conversation, tools: Toolbox) -> Self {
        Self {
            user,
            conversation,
            tools,
            client_actions: Vec::new(),
            guided: false,
            is_patient: false,
            context_hint: None,
            model_choice: None,
        }
    }
}

/// Why a turn did not start. Nothing has been stored.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("Session not found")]
    SessionGone,
    #[error("That question is no longer in this conversation. Open it again.")]
    QuestionGone,
    #[error("There is no question to answer. Send a user message.")]
    NoQuestion,
    #[error("{} Send it in parts.", too_large(.0, MESSAGE_BYTES))]
    TooLarge(&'static str),
    #[error("A message can have at most {IMAGES_PER_MESSAGE} images.")]
    TooManyImages,
    #[error("The image {0} is not on this station. Attach it again.")]
    UnknownImage(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// Stores the question and starts answering it, first cancelling any turn running in its session.
pub async fn start(station: &Arc<Station>, request: TurnRequest) -> Result<Events, StartError> {
    let TurnRequest {
        user,
        conversation,
        mut tools,
        mut client_actions,
        guided,
        is_patient,
        context_hint,
        model_choice,
    } = request;
    if context_hint
        .as_ref()
        .is_some_and(|hint| hint.len() > MESSAGE_BYTES)
    {
        return Err(StartError::TooLarge("The page context"));
    }
    let model = station.model(model_choice.as_deref()).ok();
    let settings = station.models.settings();
    let is_small = || model.as_ref().is_some_and(|it| small::is_small(it.name()));
    let form = match guided && matches!(conversation, Conversation::Stored { .. }) {
        false => Form::Plain,
        true if settings.small.unwrap_or_else(is_small) => Form::Small,
        true => Form::Guided,
    };
    let keeps_sight = match (form, settings.vision, &model) {
        (Form::Small, ..) => false,
        (Form::Guided, Some(vision), _) => vision,
        (Form::Guided, None, Some(model)) => model.sees().await,
        _ => true,
    };
    if !keeps_sight {
        actions::withhold_sight(&mut client_actions);
    }
    let (sender, events) = mpsc::unbounded_channel();
    let profile = conversation.profile();
    let (ledger, history) = match conversation {
        Conversation::Stored {
            session,
            question,
            replaces,
        } => {
            if let Some(question) = &question {
                check_question(station, &user, &question.text, &question.images).await?;
            }
            Ledger::open(station, &session, question, replaces).await?
        }
        Conversation::Stateless { messages, .. } => {
            for message in &messages {
                if message.role == Role::User {
                    check_question(station, &user, &message.content, &message.images).await?;
                }
            }
            let history = History {
                messages,
                ..History::default()
            };
            (Ledger::stateless(user.id), history)
        }
    };
    if let Some(claim) = &ledger.claim {
        client_actions::offer(client_actions, is_patient, claim, &sender, &mut tools);
    }
    if form == Form::Small {
        tools.add(small::MoreTools::of(&tools));
    }
    let transcript = Transcript::new(&station.store, history, context_hint, form)
        .await?
        .ok_or(StartError::NoQuestion)?;
    let turn = Turn::new(
        Arc::clone(station),
        profile,
        ledger,
        transcript,
        tools,
        form,
        sender,
    );
    tokio::spawn(turn.run(model_choice));
    Ok(events)
}

/// Whether a message with this text and these images may be asked.
pub async fn check_question(
    station: &Station,
    user: &User,
    text: &str,
    images: &[protocol::ImageRef],
) -> Result<(), StartError> {
    if text.len() > MESSAGE_BYTES {
        return Err(StartError::TooLarge("The message"));
    }
    if text.trim().is_empty() && images.is_empty() {
        return Err(StartError::NoQuestion);
    }
    if images.len() > IMAGES_PER_MESSAGE {
        return Err(StartError::TooManyImages);
    }
    for image in images {
        if !station.store.has_image(user, &image.id).await? {
            return Err(StartError::UnknownImage(image.id.clone()));
        }
    }
    Ok(())
}
