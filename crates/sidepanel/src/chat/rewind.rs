//! Takes a conversation back to one of its questions, and forward again if no new answer comes.

use std::sync::Arc;

use client::ApiError;
use conversation::{
    redo::{Plan, Stored, Wish},
    turn::Ending,
};
use leptos::prelude::*;
use protocol::{Extra, MessageId, SessionId};
use serde::de::IgnoredAny;
use serde_json::json;

use super::{
    entry::{Author, Body, Entry, Question},
    state::Chat,
};
use crate::{
    attach::{picture::Picture, tabs},
    endings,
    labels::label_name,
    link::{encoded, session_path},
    note::Note,
    stored, words,
};

pub enum Redo {
    /// A new answer to the last question.
    Regenerate,
    /// New text for the question of this entry.
    Edit { key: u64, text: String },
}

/// Where a turn's question stands on the station.
#[derive(PartialEq)]
pub enum Place {
    /// It is to be added at the end.
    New,
    /// It is the last message already.
    Last,
    /// It is to take this message's place.
    Instead(MessageId),
}

pub struct Rewound {
    pub question: Arc<Question>,
    pub place: Place,
    /// `None` where the turn takes the place of nothing that is worth keeping.
    pub before: Option<Before>,
}

/// What a turn took off the screen.
pub struct Before {
    redo: Redo,
    at: usize,
    entries: Vec<Entry>,
    /// Those that it took from the composer.
    pictures: Vec<Picture>,
    /// The station deleted the entries before it asked the model.
    is_deleted: bool,
}

/// Leaves the question off the screen: the turn that follows shows it again.
pub async fn rewind(chat: Chat, redo: Redo) -> Result<Rewound, ApiError> {
    let entries = chat.entries.get_untracked();
    let questions = entries
        .iter()
        .enumerate()
        .filter_map(|(at, entry)| match &entry.body {
            Body::Question(question) => Some((at, entry.key, question)),
            Body::Answer(_) | Body::Workflow(_) => None,
        });
    let questions: Vec<_> = questions.collect();
    let position = match &redo {
        Redo::Regenerate => questions.len().checked_sub(1),
        Redo::Edit { key, .. } => questions.iter().position(|(_, found, _)| found == key),
    };
    let (position, id) = position
        .zip(chat.link.session_id())
        .ok_or(ApiError::NotFound)?;
    let (at, _, old) = questions[position];
    let mut question = Question::clone(old);
    if let Redo::Edit { text, .. } = &redo {
        (question.text, question.author, question.resumes) = (text.clone(), Author::User, None);
    }
    let lacking = renew_context(chat, &mut question).await;

    let (detail, whole) = stored::detail(chat.link, &id).await?;
    let stored = Stored {
        messages: &detail.messages,
        whole,
    };
    let shown = Vec::from_iter(questions.iter().map(|it| it.2.text.as_str()));
    let wish = Wish {
        shown: &shown,
        position,
        text: &question.text,
        adds_images: chat.attachments.has_pictures(),
    };
    let is_behind = stored.differs_from(&shown);
    let plan = stored.plan(wish, chat.link.announces(Extra::SafeHistory));
    let place = make_room(chat, &id, plan, &question.text).await?;

    let mut pictures = Vec::new();
    if place != Place::Last {
        pictures = chat.attachments.take_pictures();
        let added = pictures.iter().filter(|it| !old.pictures.contains(it));
        question.pictures.extend(added.cloned());
    }
    let mut before = None;
    if is_behind {
        let mut messages = detail.messages;
        messages.pop_if(|_| place != Place::New);
        chat.show_stored(Body::all_of(messages));
    } else if place != Place::New {
        let entries = chat.entries.write().split_off(at);
        let matters = |entry: &Entry| match &entry.body {
            Body::Answer(turn) => !turn.read_untracked().answer.is_empty(),
            _ => true,
        };
        // An edit that fails on a station that has kept the old text must show that text again.
        let is_undone = place != Place::Last && question.text != old.text;
        before = (is_undone || entries.iter().skip(1).any(matters)).then(|| Before {
            redo,
            at,
            entries,
            pictures,
            is_deleted: place == Place::Last,
        });
    }
    let anew = (place == Place::New).then(|| match is_behind {
        true => words::changed_elsewhere().to_owned(),
        false => words::asked_anew().to_owned(),
    });
    let notes = Vec::from_iter(anew.into_iter().chain(lacking));
    (chat.note).set((!notes.is_empty()).then(|| Note::Info(notes.join("\n"))));
    chat.editing.set(None);
    Ok(Rewound {
        question: Arc::new(question),
        place,
        before,
    })
}

/// Has a station that cannot replace a message within a turn delete the old one first.
async fn make_room(chat: Chat, id: &SessionId, plan: Plan, text: &str) -> Result<Place, ApiError> {
    let (api, path) = (chat.link.api(), session_path(id));
    Ok(match plan {
        Plan::Replace(message) => Place::Instead(message),
        Plan::AskAnew => Place::New,
        Plan::Answer => Place::Last,
        Plan::Regenerate => {
            api.post::<_, IgnoredAny>(&format!("{path}/regenerate"), &json!({}))
                .await?;
            Place::Last
        }
        Plan::Edit(message) => {
            let path = format!("{path}/messages/{}", encoded(message.as_str()));
            api.patch::<_, IgnoredAny>(&path, &json!({"content": text}))
                .await?;
            Place::Last
        }
    })
}

/// Gives a question that is asked again the chips as they are now. Returns the words for what it
/// had before the conversation was reopened, and cannot have again.
pub(super) async fn renew_context(chat: Chat, question: &mut Question) -> Option<String> {
    let tab = chat.attachments.front.refresh_tab().await;
    question.tab = tab.as_ref().map(|tab| tab.id);
    // Of a stored question's context, only the labels are left.
    let mut had = std::mem::take(&mut question.labels);
    had.retain(|_| question.sent_along.is_empty());
    if let Some(tab) = tab
        && had.iter().any(|it| it.once && it.is_text_of(&tab.url))
    {
        (question.context).extend(tabs::read("summarize_page", &tab).await.ok());
    }
    chat.add_chips(question);
    had.retain(|label| !label.is_among(&question.labels));
    let names = Vec::from_iter(had.iter().map(label_name));
    (!names.is_empty()).then(|| words::asked_without(&names.join(", ")))
}

impl Before {
    /// Puts all back as it was, an edit's text in its editor, and says why.
    pub(super) fn restore(self, chat: Chat, ending: &Ending) {
        chat.entries.write().splice(self.at.., self.entries);
        chat.attachments.give_back(&self.pictures, &[]);
        chat.attachments.has_unsent.set(true);
        let cause = endings::explain(ending);
        // Without the station's own last word, it may have got further than the panel has heard.
        let is_unsure = matches!(ending, Ending::Cut | Ending::Silent | Ending::Stopped);
        chat.may_be_behind
            .update(|it| *it |= is_unsure && !self.is_deleted);
        let fate = match self.is_deleted {
            true => Some(words::earlier_deleted()),
            false => (cause.is_some() && !is_unsure).then(words::earlier_kept),
        };
        let cause = cause
            .iter()
            .flat_map(|(text, detail)| [Some(*text), detail.as_deref()]);
        let text = Vec::from_iter(cause.chain([fate]).flatten()).join("\n");
        let note = match self.redo {
            Redo::Regenerate => Note::NotRegenerated,
            Redo::Edit { key, text } => {
                chat.editing.set(Some((key, text)));
                Note::Error
            }
        };
        chat.note.set((!text.is_empty()).then(|| note(text)));
    }
}
