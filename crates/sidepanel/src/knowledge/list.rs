//! The notes' titles, a page at a time, or the hits of a search.

use client::{Api, ApiError};
use conversation::context::one_line;
use leptos::prelude::*;
use protocol::{Document, DocumentList, SearchHit, SearchResults};

use crate::{
    focus,
    link::{Link, Screen, encoded},
    paging::{self, Fetch, PAGE, row_id},
    tasks::Tasks,
    words,
};

const SNIPPET_LENGTH: usize = 200;

/// It begins with as many `pages` as were shown before a note was opened.
pub fn shown(link: Link, query: String, pages: StoredValue<usize>) -> AnyView {
    let (tasks, is_search) = (Tasks::of_this_view(), !query.is_empty());
    let (hits, fetch) = (
        RwSignal::new(Vec::<SearchHit>::new()),
        RwSignal::new(Fetch::UnderWay),
    );
    let fetched = StoredValue::new(0_usize);
    let more = Callback::new(move |()| {
        let (query, known) = (query.clone(), hits.read_untracked().len());
        pages.update_value(|pages| *pages = (fetched.get_value() + 1).max(*pages));
        fetch.set(Fetch::UnderWay);
        tasks.spawn(async move {
            let outcome = loop {
                let page = match find(link.api(), &query, fetched.get_value() * PAGE).await {
                    Ok(page) => page,
                    Err(error) => break Fetch::Failed(link.explain(&error)),
                };
                let (length, mut hits) = (page.len(), hits.write());
                let before = hits.len();
                // A Greenhouse server repeats on every page what others have shared.
                for new in page {
                    if hits.iter().all(|old| old.slug != new.slug) {
                        hits.push(new);
                    }
                }
                *fetched.write_value() += 1;
                match Fetch::after(length) {
                    _ if is_search || hits.len() == before => break Fetch::All,
                    Fetch::More if fetched.get_value() < pages.get_value() => {}
                    outcome => break outcome,
                }
            };
            fetch.set(outcome);
            if let Some(first) = hits.read_untracked().get(known).filter(|_| known > 0) {
                focus::rescue(row_id(&first.slug));
            }
        });
    });
    more.run(());
    let remark = Signal::derive(move || match hits.read().len() {
        0 if is_search => Some(words::nothing_found()),
        0 => Some(words::no_documents()),
        PAGE.. if is_search => Some(words::best_matches_only()),
        _ => None,
    });
    view! {
        <ul class="list">
            <For each=move || hits.get() key=|hit| hit.slug.clone() children=move |hit| row(link, hit) />
        </ul>
        {paging::foot(fetch, more, remark)}
    }
    .into_any()
}

async fn find(api: Api, query: &str, offset: usize) -> Result<Vec<SearchHit>, ApiError> {
    if query.is_empty() {
        let path = format!("/api/knowledge/docs?limit={PAGE}&offset={offset}&brief=true");
        let list: DocumentList = api.get(&path).await?;
        let hit = |doc: Document| SearchHit {
            slug: doc.slug,
            title: doc.title,
            snippet: one_line(&doc.content_markdown, SNIPPET_LENGTH),
        };
        return Ok(list.docs.into_iter().map(hit).collect());
    }
    let path = format!("/api/knowledge/search?limit={PAGE}&q={}", encoded(query));
    Ok(api.get::<SearchResults>(&path).await?.results)
}

fn row(link: Link, hit: SearchHit) -> AnyView {
    let (id, snippet) = (row_id(&hit.slug), one_line(&hit.snippet, SNIPPET_LENGTH));
    view! {
        <li class="list-row">
            <button class="list-item" id=id on:click=move |_| link.screen.set(Screen::Knowledge(Some(hit.slug.clone())))>
                <span class="truncate">{hit.title}</span>
                <span class="muted small snippet">{marked(&snippet)}</span>
            </button>
        </li>
    }
    .into_any()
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
