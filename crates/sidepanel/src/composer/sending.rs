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

/// Sends the composer's text with all that is attached, or carries it out if it is a command.
pub fn send_draft(chat: Chat) {
    let text = chat.draft.get_untracked();
    let blank = text.trim().is_empty();
    if command_in(&text).is_some() && !chat.attachments.has_pictures() {
        chat.draft.set(String::new());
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
        chat.draft.set(String::new());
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
    }
}
