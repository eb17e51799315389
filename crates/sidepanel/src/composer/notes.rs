//! What stands above the composer: a problem, a warning about the draft, and messages that wait.

use std::sync::Arc;

use conversation::{
    outbox::{Event, Phase},
    rewrite::{self, MAX_MESSAGE, Rewrite},
};
use leptos::prelude::*;
use protocol::Extra;
use ui::{Glyph, IconButton};

use super::sending::send_draft;
use crate::{
    chat::{entry::Question, rewind::Redo, state::Chat},
    note::Note,
    words,
};

#[component]
pub fn Notes(chat: Chat) -> impl IntoView {
    let link = chat.link;
    let rewrite = Memo::new(move |_| {
        let rewrites = link.reachable.get() == Some(true) && !link.announces(Extra::Verbatim);
        rewrites
            .then(|| rewrite::predict(&chat.draft.read()))
            .flatten()
    });
    let warning = move || {
        let text = match rewrite.get()? {
            Rewrite::Cut => words::station_cuts(MAX_MESSAGE / 1000),
            Rewrite::Altered => words::station_alters().into(),
        };
        Some(view! { <p class="notice warning small" role="status">{text}</p> })
    };
    let waiting = move |question: Arc<Question>| {
        let text = question.text.clone();
        let take_back = move |_| {
            let at = chat
                .outbox
                .read_untracked()
                .waiting()
                .iter()
                .position(|it| Arc::ptr_eq(it, &question));
            at.inspect(|at| chat.update(Event::Withdrawn(*at)));
            chat.focus.notify();
        };
        view! {
            <div class="notice note small">
                <span class="muted waiting-label">{words::waiting}</span>
                <span class="truncate">{text}</span>
                <IconButton glyph=Glyph::EDIT label=words::take_back on_click=take_back />
            </div>
        }
    };
    view! {
        {move || chat.note.get().map(|note| shown(chat, note))}
        {warning}
        <Show when=move || chat.phase.get() != Phase::Idle>
            {move || chat.outbox.read().waiting().iter().cloned().map(waiting).collect_view()}
        </Show>
    }
}

fn shown(chat: Chat, note: Note) -> impl IntoView {
    let is_error = !matches!(note, Note::Info(_));
    let (text, retry): (_, Option<fn(Chat)>) = match note {
        Note::Info(text) | Note::Error(text) => (text, None),
        Note::Unsent(text) => (text, Some(send_draft)),
        Note::NotRegenerated(text) => (text, Some(|chat: Chat| chat.redo(Redo::Regenerate))),
        Note::Unopened(text) => (text, Some(Chat::load)),
    };
    let retry = retry.map(|retry| {
        let again = move |_| {
            // The user may have taken Chrome's access to the station away since signing in.
            let access = client::access::request(&chat.link.base_url());
            chat.tasks.spawn(async move {
                drop(access.await);
                retry(chat);
            });
        };
        view! { <button class="button small" on:click=again>{words::retry}</button> }
    });
    view! {
        <div class="notice note" class:error=is_error>
            <p role=if is_error { "alert" } else { "status" }>{text}</p>
            {retry}
            <IconButton glyph=Glyph::CLOSE label=words::dismiss on_click=move |_| chat.note.set(None) />
        </div>
    }
}
