//! Cards for what an answer's tools made, and the documents that it drew on.

use conversation::{
    artifact::{Artifact, Source, sources},
    turn::Turn,
};
use leptos::prelude::*;
use ui::{Glyph, Icon};

use super::{form::FormView, picture::StationImage};
use crate::{chat::state::Chat, link::Screen, note::Note, words};

#[component]
pub fn Artifacts(chat: Chat, turn: ReadSignal<Turn>, is_last: Memo<bool>) -> impl IntoView {
    let changes = Memo::new(move |_| turn.read().step_changes());
    let artifacts = move || {
        changes.get();
        let turn = turn.read_untracked();
        let made = turn
            .answer
            .steps
            .iter()
            .enumerate()
            .filter_map(|(at, step)| Some((at, Artifact::of(step)?)));
        made.collect::<Vec<_>>()
    };
    let card = move |(_, artifact)| match artifact {
        Artifact::Form(form) => view! { <FormView chat form is_last /> }.into_any(),
        Artifact::Export {
            url,
            file_name,
            rows,
            bytes,
        } => {
            let facts = rows
                .map(words::rows)
                .into_iter()
                .chain(bytes.map(|bytes| format!("{} KB", bytes.div_ceil(1000))));
            let facts = facts.collect::<Vec<_>>().join(" · ");
            tile(Glyph::DOWNLOAD, file_name.clone(), facts, move || {
                download(chat, url.clone(), file_name.clone())
            })
        }
        Artifact::Image { url, prompt } => {
            view! { <div class="pictures made"><StationImage chat url description=prompt /></div> }
                .into_any()
        }
        Artifact::Session { id, title } => tile(
            Glyph::HISTORY,
            title,
            words::open_conversation().into(),
            move || chat.link.open(Some(id.clone())),
        ),
        Artifact::Saved(Source { id, title }) => tile(
            Glyph::BOOK,
            title,
            words::in_knowledge().into(),
            move || read(chat, &id),
        ),
    };
    let sources = move || {
        changes.get();
        let sources = sources(&turn.read_untracked().answer.steps);
        let source = move |Source { id, title }| {
            view! {
                <button class="chip offer" on:click=move |_| read(chat, &id)><Icon glyph=Glyph::BOOK /><span class="truncate">{title}</span></button>
            }
        };
        (!sources.is_empty()).then(|| view! {
            <div class="chips" role="group" aria-label=words::sources>{sources.into_iter().map(source).collect_view()}</div>
        })
    };
    view! { <For each=artifacts key=|(at, _)| *at children=card />{sources} }
}

fn tile(glyph: Glyph, name: String, detail: String, open: impl Fn() + 'static) -> AnyView {
    view! {
        <button class="card tile" on:click=move |_| open()>
            <Icon glyph />
            <span><span class="truncate">{name}</span><span class="muted small">{detail}</span></span>
        </button>
    }
    .into_any()
}

fn read(chat: Chat, document: &str) {
    chat.link
        .screen
        .set(Screen::Knowledge(Some(document.to_owned())));
}

fn download(chat: Chat, url: String, file_name: String) {
    let link = chat.link;
    if link.base_url().join(&url).is_none() {
        // A station may keep its files elsewhere. Such a link opens in a tab, with no token.
        if actions::Host::of_url(&url).is_some() {
            drop(window().open_with_url_and_target_and_features(&url, "_blank", "noreferrer"));
        }
        return;
    }
    chat.tasks.spawn(async move {
        let saved = link.api().blob(&url).await;
        match saved
            .and_then(|blob| ui::download::blob(&file_name, &blob).map_err(client::browser_fault))
        {
            Ok(()) => {}
            Err(client::ApiError::NotFound | client::ApiError::Refused { status: 410, .. }) => {
                chat.note
                    .set(Some(Note::Error(words::export_expired().into())));
            }
            Err(error) => chat.note.set(Some(Note::Error(link.explain(&error)))),
        }
    });
}
