//! The side panel.
//!
//! Invariant: a turn belongs to the station, conversation and tab that it began with. Each station
//! and each conversation owns its state and its tasks, and both end when its view is removed, so a
//! late event has nowhere to land.

mod app;
mod attach;
mod cards;
mod chat;
mod composer;
mod focus;
mod header;
mod history;
mod knowledge;
mod lending;
mod link;
mod markdown_host;
mod prose;
mod remembered;
mod search;
mod tasks;
mod thread;
mod words;
mod workflows;

fn main() {
    ui::start(app::App);
}
