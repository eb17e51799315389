//! The list of this station's browser conversations.

pub mod deletion;
mod list;
mod row;
mod runs;

use leptos::prelude::*;

use self::{
    deletion::Deletion,
    list::{Fetch, List},
    row::Row,
    runs::Runs,
};
use crate::{
    link::Link,
    search::{Failure, SearchBar},
    tasks::Tasks,
    words,
};

#[component]
pub fn History(deletion: Deletion) -> impl IntoView {
    let link = expect_context::<Link>();
    let (query, sessions, problem) = Default::default();
    let list = List {
        link,
        tasks: Tasks::of_this_view(),
        query,
        sessions,
        fetch: RwSignal::new(Fetch::UnderWay),
        problem,
    };
    Effect::new(move || {
        list.query.track();
        deletion.restored.track();
        list.fetch_from(0);
    });
    let pinned_first = move || {
        let (pinned, others): (Vec<_>, Vec<_>) = list
            .sessions
            .get()
            .into_iter()
            .partition(|session| session.pinned);
        pinned.into_iter().chain(others)
    };
    let foot = move || match list.fetch.get() {
        Fetch::UnderWay => {
            view! { <p class="list-foot muted" role="status">{words::loading}</p> }.into_any()
        }
        Fetch::Failed(text) => {
            view! { <Failure text retry=move || list.fetch_from(0) /> }.into_any()
        }
        Fetch::More => {
            let more = move |_| list.fetch_from(list.sessions.read_untracked().len());
            view! { <div class="list-foot"><button class="button" on:click=more>{words::show_more}</button></div> }.into_any()
        }
        Fetch::All if !list.sessions.read().is_empty() => ().into_any(),
        Fetch::All => {
            let text = if list.query.read().is_empty() {
                words::no_conversations()
            } else {
                words::nothing_found()
            };
            view! { <p class="list-foot muted" role="status">{text}</p> }.into_any()
        }
    };
    view! {
        <section class="screen" aria-label=words::history>
            <SearchBar link label=words::search_history query=list.query />
            <div class="screen-body">
                <Runs link query=list.query />
                <ul class="list">
                    <For
                        each=pinned_first
                        key=|session| session.id.clone()
                        children=move |session| view! { <Row list deletion id=session.id /> }
                    />
                </ul>
                {foot}
            </div>
            {move || list.problem.get().map(|text| view! { <p class="notice error" role="alert">{text}</p> })}
            {deletion.offer(list.problem)}
        </section>
    }
}
