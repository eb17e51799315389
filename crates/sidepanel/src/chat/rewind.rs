//! Takes a conversation back to one of its questions, on the station and on screen.

use std::sync::Arc;

use client::ApiError;
use conversation::redo::{Plan, Stored};
use leptos::prelude::*;
use serde::de::IgnoredAny;
use serde_json::json;

use super::{
    entry::{Author, Body, Question},
    state::Chat,
};
use crate::{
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

pub struct Rewound {
    pub question: Arc<Question>,
    /// The station does not have the question as its last message.
    pub is_new: bool,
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
    let (at, _, question) = questions[position];
    let mut question = Question::clone(question);
    question.tab = chat.attachments.front.refresh_tab().await.map(|tab| tab.id);

    let (detail, whole) = stored::detail(chat.link, &id).await?;
    let stored = Stored {
        messages: &detail.messages,
        whole,
    };
    let plan = match redo {
        Redo::Regenerate => stored.regenerate(questions.len()),
        Redo::Edit { text, .. } => {
            (question.text, question.author, question.resumes) = (text, Author::User, None);
            stored.edit(position, questions.len())
        }
    };
    let (api, path) = (chat.link.api(), session_path(&id));
    match &plan {
        Plan::Answer => {}
        Plan::Regenerate => {
            _ = api
                .post::<_, IgnoredAny>(&format!("{path}/regenerate"), &json!({}))
                .await?
        }
        Plan::Edit(message) => {
            let path = format!("{path}/messages/{}", encoded(message.as_str()));
            api.patch::<_, IgnoredAny>(&path, &json!({"content": question.text}))
                .await?;
        }
        Plan::AskAnew => chat.note.set(Some(Note::Info(words::asked_anew().into()))),
    }
    let is_new = plan == Plan::AskAnew;
    if !is_new {
        chat.entries.write().truncate(at);
    }
    chat.editing.set(None);
    Ok(Rewound {
        question: Arc::new(question),
        is_new,
    })
}
