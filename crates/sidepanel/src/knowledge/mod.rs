//! Searches and reads the station's knowledge.

mod document;

use client::{Api, ApiError};
use conversation::context::one_line;
use leptos::{html, prelude::*};
use protocol::{Document, DocumentList, DocumentReply, SearchHit, SearchResults};
use ui::{Glyph, IconButton};

use crate::{
    chat::state::Chat,
    focus,
    link::{Screen, encoded},
    search::{Failure, SearchBar},
    tasks::Tasks,
    words,
};

const LISTED: usize = 50;
const SNIPPET_LENGTH: usize = 200;

#[component]
pub fn Knowledge() -> impl IntoView {
    let chat = expect_context::<Chat>();
    let query = RwSignal::new(String::new());
    let open = Memo::new(move |_| match chat.link.screen.get() {
        Screen::Knowledge(document) => document,
        _ => None,
    });
    let content = move || {
        match open.get() {
        Some(slug) => reader(chat, slug),
        None => view! {
            <SearchBar link=chat.link label=words::search_knowledge query />
            <div class="screen-body">
                {move || {
                    let query = query.get();
                    let empty = if query.is_empty() { words::no_documents } else { words::nothing_found };
                    fetched(chat, move |api| find(api, query.clone()), move |hits| hit_list(chat, hits, empty))
                }}
            </div>
        }
        .into_any(),
    }
    };
    view! { <section class="screen" aria-label=words::knowledge>{content}</section> }
}

/// Shows what `fetch` gives, or that it is loading, or why it failed.
fn fetched<T: Clone + Send + Sync + 'static, F: Future<Output = Result<T, ApiError>> + 'static>(
    chat: Chat,
    fetch: impl Fn(Api) -> F + Send + Sync + 'static,
    show: impl Fn(T) -> AnyView + Send + 'static,
) -> impl IntoView {
    let (tasks, outcome) = (Tasks::of_this_view(), RwSignal::new(None));
    let load = Callback::new(move |()| {
        let reply = fetch(chat.link.api());
        outcome.set(None);
        tasks.spawn(async move {
            outcome.set(Some(reply.await.map_err(|error| chat.link.explain(&error))))
        });
    });
    load.run(());
    move || match outcome.get() {
        None => view! { <p class="list-foot muted" role="status">{words::loading}</p> }.into_any(),
        Some(Ok(value)) => show(value),
        Some(Err(text)) => view! { <Failure text retry=load /> }.into_any(),
    }
}

async fn find(api: Api, query: String) -> Result<Vec<SearchHit>, ApiError> {
    if query.is_empty() {
        let list: DocumentList = api
            .get(&format!("/api/knowledge/docs?limit={LISTED}"))
            .await?;
        let hit = |doc: Document| SearchHit {
            slug: doc.slug,
            title: doc.title,
            snippet: doc.content_markdown,
        };
        return Ok(list.docs.into_iter().map(hit).collect());
    }
    let found: SearchResults = api
        .get(&format!(
            "/api/knowledge/search?limit={LISTED}&q={}",
            encoded(&query)
        ))
        .await?;
    Ok(found.results)
}

fn hit_list(chat: Chat, hits: Vec<SearchHit>, empty: fn() -> &'static str) -> AnyView {
    if hits.is_empty() {
        return view! { <p class="list-foot muted" role="status">{empty}</p> }.into_any();
    }
    let row = move |SearchHit {
                        slug,
                        title,
                        snippet,
                    }| {
        view! {
            <li class="list-row">
                <button class="list-item" on:click=move |_| chat.link.screen.set(Screen::Knowledge(Some(slug.clone())))>
                    <span class="truncate">{title}</span>
                    <span class="muted small snippet">{marked(&one_line(&snippet, SNIPPET_LENGTH))}</span>
                </button>
            </li>
        }
    };
    view! { <ul class="list">{hits.into_iter().map(row).collect_view()}</ul> }.into_any()
}

/// A snippet is unescaped text in which only `<mark>` is markup.
fn marked(snippet: &str) -> Vec<AnyView> {
    let piece = |piece: &str| match piece.split_once("</mark>") {
        Some((found, rest)) => {
            view! { <mark>{found.to_owned()}</mark>{rest.to_owned()} }.into_any()
        }
        None => piece.to_owned().into_any(),
    };
    snippet.split("<mark>").map(piece).collect()
}

fn reader(chat: Chat, slug: String) -> AnyView {
    let path = format!("/api/knowledge/docs/{}", encoded(&slug));
    let fetch = move |api: Api| {
        let path = path.clone();
        async move { Ok(api.get::<DocumentReply>(&path).await?.doc) }
    };
    let show = move |it| document::shown(chat, it);
    let body = focus::on_arrival::<html::Div>();
    view! {
        <div class="screen-bar">
            <IconButton glyph=Glyph::BACK label=words::all_documents on_click=move |_| chat.link.screen.set(Screen::Knowledge(None)) />
            <span class="muted">{words::knowledge}</span>
        </div>
        <div class="screen-body" tabindex="0" node_ref=body>{fetched(chat, fetch, show)}</div>
    }
    .into_any()
}
