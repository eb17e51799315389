//! Searches and reads the station's knowledge.

mod document;
mod list;

use leptos::{html, prelude::*};
use protocol::DocumentReply;
use ui::{Glyph, IconButton};

use crate::{
    chat::state::Chat,
    focus,
    link::{Screen, encoded},
    search::{Failure, SearchBar},
    tasks::Tasks,
    words,
};

#[component]
pub fn Knowledge() -> impl IntoView {
    let chat = expect_context::<Chat>();
    let (query, pages) = (RwSignal::new(String::new()), StoredValue::new(0));
    let open = Memo::new(move |_| match chat.link.screen.get() {
        Screen::Knowledge(document) => document,
        _ => None,
    });
    let content = move || match open.get() {
        Some(slug) => reader(chat, &slug),
        None => view! {
            <SearchBar link=chat.link label=words::search_knowledge query />
            <div class="screen-body">{move || list::shown(chat.link, query.get(), pages)}</div>
        }
        .into_any(),
    };
    view! { <section class="screen" aria-label=words::knowledge>{content}</section> }
}

fn reader(chat: Chat, slug: &str) -> AnyView {
    let path = format!("/api/knowledge/docs/{}", encoded(slug));
    let (link, tasks, outcome) = (chat.link, Tasks::of_this_view(), RwSignal::new(None));
    let load = Callback::new(move |()| {
        let path = path.clone();
        outcome.set(None);
        tasks.spawn(async move {
            let reply = link.api().get::<DocumentReply>(&path).await;
            outcome.set(Some(reply.map_err(|error| link.explain(&error))));
        });
    });
    load.run(());
    let content = move || match outcome.get() {
        None => view! { <p class="list-foot muted" role="status">{words::loading}</p> }.into_any(),
        Some(Ok(reply)) => document::shown(chat, reply.doc),
        Some(Err(text)) => view! { <Failure text retry=load /> }.into_any(),
    };
    let body = focus::on_arrival::<html::Div>();
    view! {
        <div class="screen-bar">
            <IconButton glyph=Glyph::BACK label=words::all_documents on_click=move |_| link.screen.set(Screen::Knowledge(None)) />
            <span class="muted">{words::knowledge}</span>
        </div>
        <div class="screen-body" id=focus::SCREEN tabindex="0" node_ref=body>{content}</div>
    }
    .into_any()
}
