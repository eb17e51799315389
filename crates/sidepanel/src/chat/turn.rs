//! Takes a question to the station.

use std::{pin::pin, sync::Arc};

use client::ApiError;
use conversation::{
    reading::note_item,
    resumption::note_writes,
    turn::{Ending, Turn},
};
use futures::{
    channel::oneshot::Receiver,
    future::{Either, select},
};
use leptos::prelude::*;
use protocol::{
    BROWSER_CHANNEL, ChatMessage, ChatRequest, Extra, NewSession, Role, Session, SessionId,
};
use serde_json::json;
use session::{Caller, EarlierWrites, Task};

use super::{
    entry::{Author, Body, Question},
    hint,
    rewind::{Place, Redo, Rewound, rewind},
    state::Chat,
    stream,
};
use crate::{link::Link, note::Note, restoring, speech::read_aloud, stored, tools};

pub(super) enum Job {
    Ask(Arc<Question>),
    Redo(Redo),
}

/// Runs one turn until it ends or `stopped` resolves. True if it gave an answer.
pub(super) async fn run(chat: Chat, job: Job, mut stopped: Receiver<()>) -> bool {
    let link = chat.link;
    if let Job::Ask(question) = &job {
        chat.set_unsent(Some(question.clone()));
    }
    // Before anything is stored or rewound, so that a refusal loses nothing.
    let _counted = match link.api().admit_turn().await {
        Ok(counted) => counted,
        Err(error) => {
            let note = if let Job::Ask(_) = job {
                Note::Unsent
            } else {
                Note::Error
            };
            chat.note.set(Some(note(link.explain(&error))));
            return false;
        }
    };
    let Rewound {
        question,
        place,
        before,
    } = match job {
        Job::Ask(question) => Rewound {
            question,
            place: Place::New,
            before: None,
        },
        Job::Redo(redo) => {
            drop(link.settling().lock().await);
            match unless(&mut stopped, link.unless_frozen(rewind(chat, redo))).await {
                Some(Ok(rewound)) => rewound,
                Some(Err(error)) => {
                    chat.note.set(Some(Note::Error(link.explain(&error))));
                    return false;
                }
                None => return false,
            }
        }
    };
    let is_new = place == Place::New;
    chat.set_unsent(is_new.then(|| question.clone()));
    let turn = ArcRwSignal::new(Turn::default());
    turn.write_untracked().is_resumed = question.resumes.is_some();
    let shown_before = chat.entries.read_untracked().len();
    let bodies = [Body::Question(question.clone()), Body::Answer(turn.clone())];
    chat.entries
        .write()
        .extend(bodies.map(|body| chat.entry(body)));

    let request = link.unless_frozen(request(chat, &question, place, &turn));
    let outcome = match unless(&mut stopped, request).await {
        Some(Ok((session, request))) => {
            let outcome = unless(&mut stopped, stream::run(chat, session, &request, &turn)).await;
            // Once the request has left, the station may have the question whatever happens next.
            outcome.unwrap_or(Ok(Ending::Stopped)).map_err(Some)
        }
        Some(Err(error)) => Err(Some(error)),
        None => Err(None),
    };
    let ending = match outcome {
        Ok(ending) => ending,
        Err(error) if is_new => {
            chat.entries.write().truncate(shown_before);
            match error {
                Some(ApiError::NotFound) if is_gone(link).await => chat.start_over(),
                error => chat
                    .note
                    .set(error.map(|error| Note::Unsent(link.explain(&error)))),
            }
            return false;
        }
        Err(Some(error)) => Ending::Failed {
            code: None,
            message: link.explain(&error),
        },
        Err(None) => Ending::Stopped,
    };
    chat.set_unsent(None);
    turn.write().end(ending);
    let turn = turn.read_untracked();
    if !matches!(turn.ending(), Some(Ending::Finished | Ending::Stopped)) {
        link.tasks.spawn(link.read_status());
    }
    let before = before.filter(|_| !turn.answer.can_replace_another());
    if let (Some(before), Some(ending)) = (before, turn.ending()) {
        before.restore(chat, ending);
        return false;
    }
    if link.is_shown.get_untracked() {
        read_aloud(&turn.answer.text);
    }
    matches!(turn.ending(), Some(Ending::Finished | Ending::TooLong))
}

/// A 404 may also mean a missing route, such as the one for uploads.
async fn is_gone(link: Link) -> bool {
    match link.session_id() {
        Some(id) => matches!(stored::detail(link, &id).await, Err(ApiError::NotFound)),
        None => false,
    }
}

/// `stopped` is looked at first, so that nothing more of `work` runs after a Stop.
pub(super) async fn unless<T>(
    stopped: &mut Receiver<()>,
    work: impl Future<Output = T>,
) -> Option<T> {
    match select(stopped, pin!(work)).await {
        Either::Left(_) => None,
        Either::Right((output, _)) => Some(output),
    }
}

async fn request(
    chat: Chat,
    question: &Arc<Question>,
    place: Place,
    turn: &ArcRwSignal<Turn>,
) -> Result<(SessionId, ChatRequest), ApiError> {
    let link = chat.link;
    drop(link.settling().lock().await);
    let mut messages = Vec::new();
    if place != Place::Last {
        let mut images = Vec::new();
        for picture in &question.pictures {
            images.push(picture.upload(&link.api()).await?);
        }
        messages.push(ChatMessage {
            role: Role::User,
            content: question.text.clone(),
            images,
        });
    }
    // Asking for plugins also makes sure that the station's extras are known.
    let (session, offer) = futures::join!(session(chat), chat.lending.renew(link));
    let session = session?;
    restoring::before_turn(link, &session).await?;

    let caller = chat.caller();
    let own_words = match question.author {
        Author::User => question.text.clone(),
        Author::Other => String::new(),
    };
    caller.begin(Task {
        tab: question.tab,
        own_words,
        offer,
        files: chat.files_with(&question.sent_along),
    });
    caller.title_turn(chat.title());
    caller.refuse_repeats_of(earlier_writes(chat, &caller));
    caller.note(|known| {
        question
            .sent_along
            .iter()
            .for_each(|item| note_item(item, known))
    });
    let context_hint = Some(hint::text(chat, question, turn).await);
    let is_read = turn.read_untracked().answer.first_look.is_some();
    let has_webmcp = js_sys::Reflect::has(&document(), &"modelContext".into()) == Ok(true);
    let offer = tools::session()
        .offer_page_tools(&caller, is_read, has_webmcp)
        .await;
    let has_labels = link.announces(Extra::SafeHistory) && !question.labels.is_empty();
    let request = ChatRequest {
        session_id: Some(session.clone()),
        messages,
        replaces: match place {
            Place::Instead(message) => Some(message),
            Place::New | Place::Last => None,
        },
        about: json!(has_labels.then_some(&question.labels)),
        context_hint,
        guided: link.announces(Extra::Guidance),
        lasting: link.announces(Extra::Lasting),
        client_actions: offer.actions(link.announces(Extra::Sight)),
        // Without this, a Greenhouse server would let the model write knowledge with no card.
        omit_write_tools: true,
        model_override: chat.model.get_untracked(),
        ..ChatRequest::default()
    };
    Ok((session, request))
}

/// The writes of the failed answers that the turn under way goes on from.
fn earlier_writes(chat: Chat, caller: &Caller) -> EarlierWrites {
    let (mut writes, mut resumes) = (EarlierWrites::default(), false);
    for entry in chat.entries.read_untracked().iter().rev().skip(1) {
        match &entry.body {
            Body::Question(question) if question.resumes.is_some() => resumes = true,
            Body::Question(_) => break,
            Body::Answer(turn) => {
                let turn = turn.read_untracked();
                if resumes && turn.ending() != Some(&Ending::Unfinished) {
                    note_writes(
                        &mut writes,
                        &turn.answer,
                        turn.was_stored(),
                        |tool, input| caller.is_write(tool, input),
                    );
                }
            }
            Body::Workflow(_) => {}
        }
    }
    writes
}

/// A session is made by the first message, so an unused chat leaves nothing on the station.
async fn session(chat: Chat) -> Result<SessionId, ApiError> {
    let link = chat.link;
    if let Some(id) = link.session_id() {
        return Ok(id);
    }
    let new = NewSession {
        profile_id: link.profile().await,
        channel: Some(BROWSER_CHANNEL.into()),
        title: None,
    };
    let session: Session = link.api().post("/api/sessions", &new).await?;
    let id = session.id.clone();
    link.remember(Some(&id));
    link.session.set(Some(session));
    Ok(id)
}
