//! One conversation: its state, and the work that changes it.

mod acting;
mod briefing;
mod draft;
mod entry;
pub mod hint;
mod menu_request;
mod resume;
mod rewind;
mod state;
mod steering;
pub mod stored;
mod stream;
mod turn;

use leptos::prelude::*;
use protocol::SessionId;

pub use self::{
    acting::{Prompt, Subject},
    entry::{Author, Body, Entry, Question},
    rewind::Redo,
    state::{Chat, Note, Phase},
};
use crate::{
    cards::Cards,
    composer::Composer,
    knowledge::Knowledge,
    lending::Troubles,
    link::{Link, Screen},
    thread::Thread,
};

#[component]
pub fn Conversation(session: Option<SessionId>) -> impl IntoView {
    let link = expect_context::<Link>();
    let chat = Chat::open(link, session);
    provide_context(chat);
    menu_request::take_when_offered(chat);
    let elsewhere = move || link.screen.get() != Screen::Chat;

    // The dock comes first so that the composer is the first text area, whatever the thread holds.
    // The style sheet puts it last, for the eye and for the Tab key.
    view! {
        <div class="dock">
            <Troubles chat />
            <Cards />
            <div hidden=elsewhere><Composer /></div>
            <p class="visually-hidden" role="status">{chat.status}</p>
        </div>
        <Thread hidden=Signal::derive(elsewhere) />
        <Show when=move || matches!(*link.screen.read(), Screen::Knowledge(_))><Knowledge /></Show>
    }
}
