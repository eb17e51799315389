//! The side panel.
//!
//! Invariant: a turn belongs to the station, conversation and tab that it began with. Each station
//! and each conversation owns its state and its tasks, and both end when its view is removed, so a
//! late event has nowhere to land. No file imports one that imports it, however indirectly.

mod action_words;
mod app;
mod attach;
mod boot;
mod card_window;
mod cards;
mod chat;
mod chats;
mod choice;
mod composer;
mod conversation_view;
mod endings;
mod focus;
mod header;
mod history;
mod knowledge;
mod labels;
mod lending;
mod lifeline;
mod link;
mod markdown_host;
mod note;
mod paging;
mod prose;
mod recorder;
mod remembered;
mod restoring;
mod schedules;
mod search;
mod speech;
mod stored;
mod tasks;
mod thread;
mod tools;
mod words;
mod workflows;

fn main() {
    let address = leptos::prelude::location().href().unwrap_or_default();
    match address.ends_with(session::link::CARD_WINDOW_PAGE) {
        true => ui::start(card_window::CardWindow),
        false => ui::start(app::App),
    }
}
