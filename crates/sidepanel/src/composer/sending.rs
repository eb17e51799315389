use leptos::prelude::*;
use workflow::replay::command_in;

use super::suggestions::take_command;
use crate::{
    chat::{
        entry::{Author, Question},
        state::Chat,
    },
    words,
};

/// What Enter does. A message stays in the box until the files that were attached to it are read,
/// and what is typed after it meanwhile is not part of it.
pub fn sender(chat: Chat) -> impl Fn() + Copy {
    // The box's text at each Enter.
    let entered = RwSignal::new(Vec::<String>::new());
    Effect::new(move || {
        if chat.attachments.reading.get() > 0 || entered.read().is_empty() {
            return;
        }
        let texts = std::mem::take(&mut *entered.write());
        if chat.note.read_untracked().is_some() {
            return;
        }
        let (draft, mut sent) = (chat.draft.get_untracked(), 0);
        for text in texts.iter().filter(|text| draft.starts_with(*text)) {
            let new = text.get(sent..).unwrap_or_default();
            send(
                chat,
                if sent == 0 { new } else { new.trim_start() }.to_owned(),
            );
            sent = sent.max(text.len());
        }
        if sent > 0 {
            chat.draft.set(draft[sent..].trim_start().to_owned());
        }
    });
    move || match chat.attachments.reading.get_untracked() {
        0 => send_draft(chat),
        _ => entered.write().push(chat.draft.get_untracked()),
    }
}

pub fn send_draft(chat: Chat) {
    if send(chat, chat.draft.get_untracked()) {
        chat.draft.set(String::new());
    }
}

/// Sends `text` with all that is attached, or carries it out if it is a command. False if there is nothing to send.
fn send(chat: Chat, text: String) -> bool {
    let blank = text.trim().is_empty();
    if command_in(&text).is_some() && !chat.attachments.has_pictures() {
        chat.tasks.spawn(async move {
            if !take_command(chat, &text).await {
                chat.ask(Question {
                    text,
                    author: Author::User,
                    ..Question::default()
                });
            }
        });
    } else if !blank || chat.attachments.has_pictures() {
        chat.ask(Question {
            text: if blank {
                words::about_these_images().into()
            } else {
                text
            },
            author: Author::User,
            pictures: chat.attachments.take_pictures(),
            context: chat.attachments.take_given_back(),
            ..Question::default()
        });
    } else {
        return false;
    }
    true
}
