//! The list of this station's browser conversations.

pub mod deletion;
mod list;
mod row;
mod runs;

use leptos::prelude::*;

use self::{deletion::Deletion, list::List, row::Row, runs::Runs};
use crate::{
    link::Link,
    paging::{self, Fetch},
    search::SearchBar,
    words,
};

#[component]
pub fn History(deletion: Deletion) -> impl IntoView {
    let link = expect_context::<Link>();
    let list = List::new(link);
    Effect::new(move || {
        list.query.track();
        list.fetch_anew();
    });
    Effect::watch(
        move || deletion.restored.get(),
        move |restored, _, _| {
            list.problem.set(None);
            match restored {
                Some(session) if !matches!(list.fetch.get_untracked(), Fetch::Failed(_)) => {
                    list.put(session.clone())
                }
                _ => list.fetch_anew(),
            }
        },
        false,
    );
    let pinned_first = move || {
        let (pinned, others): (Vec<_>, Vec<_>) = list
            .sessions
            .get()
            .into_iter()
            .partition(|session| session.pinned);
        pinned.into_iter().chain(others)
    };
    let remark = Signal::derive(move || match list.query.read().is_empty() {
        _ if !list.sessions.read().is_empty() => None,
        true => Some(words::no_conversations()),
        false => Some(words::nothing_found()),
    });
    let foot = paging::foot(
        list.fetch,
        Callback::new(move |()| list.fetch_more()),
        remark,
    );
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
            {move || list.caveat.get().map(|text| view! { <p class="notice warning" role="status">{text}</p> })}
            {deletion.offer(list.problem)}
        </section>
    }
}
