//! The entries, in groups that the browser skips while they are off screen.
//!
//! In every frame, Chrome checks each `content-visibility: auto` element that is not inside a skipped
//! one, so entries are nested in groups, and groups in sections. All groups take their place at once
//! and are filled from the last to the first, so filling one moves nothing that shows. Until its turn
//! comes, a group holds its messages as bare text, for find-in-page and for a reader who scrolls up.

use leptos::prelude::*;

use super::{answer::AnswerView, question::QuestionView};
use crate::{
    chat::{
        entry::{Body, Entry},
        state::Chat,
    },
    workflows::card::RunCard,
};

// `thread.css` estimates the heights of both.
const GROUP: usize = 8;
const GROUPS_IN_SECTION: usize = 8;
/// The last group may hold a single entry, so the one before it is needed to fill the panel.
const FILLED_AT_ONCE: usize = 2;

#[component]
pub fn Entries(chat: Chat) -> impl IntoView {
    // A workflow's card does not end the answer above it, which may still wait for a reply.
    let last = Memo::new(move |_| {
        let entries = chat.entries.read();
        let spoken = entries
            .iter()
            .rfind(|entry| !matches!(entry.body, Body::Workflow(_)));
        spoken.map(|entry| entry.key)
    });
    let groups = Memo::new(move |_| chat.entries.read().len().div_ceil(GROUP));
    let filled = RwSignal::new(FILLED_AT_ONCE);
    Effect::new(move || {
        let more = filled.get() + 1;
        if more <= groups.get() {
            chat.tasks.spawn(async move {
                chrome::timer::spare_moment().await;
                filled.update(|filled| *filled = more.max(*filled));
            });
        }
    });

    let entry = move |Entry { key, body }| match body {
        Body::Question(question) => view! { <QuestionView chat key question /> }.into_any(),
        Body::Workflow(run) => view! { <RunCard chat run /> }.into_any(),
        Body::Answer(turn) => {
            let is_last = Memo::new(move |_| last.get() == Some(key));
            view! { <AnswerView chat key turn is_last /> }.into_any()
        }
    };
    let group = move |at: usize| {
        let is_filled =
            Memo::new(move |was| was == Some(&true) || at + filled.get() >= groups.get());
        let members = move || {
            chat.entries
                .read()
                .chunks(GROUP)
                .nth(at)
                .unwrap_or_default()
                .to_vec()
        };
        let content = move || {
            if is_filled.get() {
                view! { <For each=members key=|entry| entry.key children=entry /> }.into_any()
            } else {
                view! { <p class="entry unfilled">{bare_text(&members())}</p> }.into_any()
            }
        };
        view! { <div class="entry-group" data-skippable="">{content}</div> }
    };
    let section = move |at: usize| {
        let first = at * GROUPS_IN_SECTION;
        let members = move || first..groups.get().min(first + GROUPS_IN_SECTION);
        view! {
            <div class="entry-section" data-skippable="">
                <For each=members key=|at| *at children=group />
            </div>
        }
    };
    let sections = move || 0..groups.get().div_ceil(GROUPS_IN_SECTION);
    view! { <For each=sections key=|at| *at children=section /> }
}

fn bare_text(entries: &[Entry]) -> String {
    let texts = entries.iter().filter_map(|entry| match &entry.body {
        Body::Question(question) => Some(question.text.clone()),
        Body::Answer(turn) => Some(turn.read_untracked().answer.text.clone()),
        Body::Workflow(_) => None,
    });
    texts.collect::<Vec<_>>().join("\n\n")
}
