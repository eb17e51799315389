//! Carries out a choice from the right-click menu.

use actions::Action;
use chrome::storage::SESSION;
use conversation::context::{Item, MAX_SELECTION, Page, clip, one_line};
use extension_state::worker::{MenuChoice, PENDING_REQUEST_KEY, PendingRequest};
use leptos::prelude::*;
use serde_json::json;
use session::ToolError;

use super::{entry::Question, state::Chat};
use crate::{
    link::Screen,
    note::Note,
    tasks::{Start, on_session_key},
    tools, words,
};

const MAX_TITLE: usize = 80;

pub fn take_when_offered(chat: Chat) {
    on_session_key(
        PENDING_REQUEST_KEY,
        Start::WhenSpare,
        chat.tasks,
        move || async move {
            if let Some(request) = take().await {
                carry_out(chat, request).await;
            }
        },
    );
}

async fn take() -> Option<PendingRequest> {
    let _only_taker = chrome::locks::acquire(PENDING_REQUEST_KEY).await.ok()?;
    let request: PendingRequest = SESSION.get(PENDING_REQUEST_KEY).await.ok()??;
    if request.window_id != chrome::windows::current_id().await.ok()? {
        return None;
    }
    SESSION
        .remove(PENDING_REQUEST_KEY)
        .await
        .ok()
        .map(|()| request)
}

async fn carry_out(
    chat: Chat,
    PendingRequest {
        kind,
        text,
        url,
        title,
        ..
    }: PendingRequest,
) {
    chat.link.screen.set(Screen::Chat);
    let question = match kind {
        MenuChoice::Explain => words::explain_selection(),
        MenuChoice::Translate => words::translate_selection(),
        MenuChoice::Save => {
            let title = one_line(
                if title.trim().is_empty() {
                    &text
                } else {
                    &title
                },
                MAX_TITLE,
            );
            let params =
                json!({"mode": "create", "title": title, "content": format!("{text}\n\n{url}")});
            let caller = tools::new_caller(chat.link);
            return chat.note.set(
                match tools::session()
                    .call(&caller, Action::Save.name(), &params)
                    .await
                {
                    Ok(_) => Some(Note::Info(words::selection_saved(&title))),
                    Err(ToolError::Declined) => None,
                    Err(error) => Some(Note::Error(words::selection_not_saved(&error.to_string()))),
                },
            );
        }
    };
    let selection = Item::Selection {
        page: Page { url, title },
        text: clip(&text, MAX_SELECTION),
    };
    chat.ask(Question {
        text: question.into(),
        context: vec![selection],
        ..Question::default()
    });
}
