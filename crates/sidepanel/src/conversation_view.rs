//! One conversation on screen.

use leptos::prelude::*;
use protocol::SessionId;

use crate::{
    cards::Cards,
    chat::{draft, menu_request, state::Chat},
    composer::Composer,
    knowledge::Knowledge,
    lending::problems::PluginProblems,
    link::{Link, Screen},
    thread::Thread,
};

#[component]
pub fn Conversation(session: Option<SessionId>) -> impl IntoView {
    let link = expect_context::<Link>();
    let chat = Chat::new(link, session.as_ref());
    draft::remember(chat, session);
    chat.load();
    provide_context(chat);
    menu_request::take_when_offered(chat);
    let elsewhere = move || link.screen.get() != Screen::Chat;

    // The dock comes first so that the composer is the first text area, whatever the thread holds.
    // The style sheet puts it last, for the eye and for the Tab key.
    view! {
        <div class="dock">
            <PluginProblems lending=chat.lending focus=chat.focus />
            <Cards status=chat.status focus=chat.focus />
            <div hidden=elsewhere><Composer /></div>
            <p class="visually-hidden" role="status">{chat.status}</p>
        </div>
        <Thread hidden=Signal::derive(elsewhere) />
        <Show when=move || matches!(*link.screen.read(), Screen::Knowledge(_))><Knowledge /></Show>
    }
}
