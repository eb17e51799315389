//! One conversation on screen.

use leptos::prelude::*;

use crate::{
    cards::Cards,
    chat::{menu_request, state::Chat},
    chats::Chats,
    composer::Composer,
    knowledge::Knowledge,
    lending::problems::PluginProblems,
    link::{Link, Screen},
    schedules::ScheduleTrouble,
    thread::Thread,
    workflows::{command, recorder_bar::RecorderBar},
};

#[component]
pub fn Conversation(link: Link, chat: Chat) -> impl IntoView {
    Effect::new(move || link.session.set(chat.link.session.get()));
    provide_context(chat.link);
    provide_context(chat);
    menu_request::take_when_offered(chat);
    command::show_past_runs(chat);
    let news = expect_context::<Chats>().schedules;
    let elsewhere = move || link.screen.get() != Screen::Chat;

    // The dock comes first so that the composer is the first text area, whatever the thread holds.
    // The style sheet puts it last, for the eye and for the Tab key.
    view! {
        <div class="dock">
            <ScheduleTrouble news />
            <PluginProblems lending=chat.lending focus=chat.focus />
            <RecorderBar chat />
            <Cards status=chat.status focus=chat.focus />
            <div hidden=elsewhere><Composer /></div>
            <p class="visually-hidden" role="status">{chat.status}</p>
        </div>
        <Thread hidden=Signal::derive(elsewhere) />
        <Show when=move || matches!(*link.screen.read(), Screen::Knowledge(_))><Knowledge /></Show>
    }
}
