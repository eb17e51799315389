//! What the history and knowledge screens share of a list that comes in pages.

use leptos::prelude::*;

use crate::{search::Failure, words};

pub const PAGE: usize = 50;

#[derive(Clone, PartialEq)]
pub enum Fetch {
    UnderWay,
    Failed(String),
    /// The last page was full, so there may be another.
    More,
    All,
}

impl Fetch {
    pub fn after(page_length: usize) -> Self {
        if page_length >= PAGE {
            Self::More
        } else {
            Self::All
        }
    }
}

/// What stands under the list. `remark` is for a whole one, such as that it is empty.
pub fn foot(
    fetch: RwSignal<Fetch>,
    next_page: Callback<()>,
    remark: Signal<Option<&'static str>>,
) -> AnyView {
    let status = |text: &'static str| {
        view! { <p class="list-foot muted" role="status">{text}</p> }.into_any()
    };
    (move || match fetch.get() {
        Fetch::UnderWay => status(words::loading()),
        Fetch::Failed(text) => view! { <Failure text retry=next_page /> }.into_any(),
        Fetch::More => {
            view! { <div class="list-foot"><button class="button" on:click=move |_| next_page.run(())>{words::show_more}</button></div> }.into_any()
        }
        Fetch::All => remark.get().map(status).into_any(),
    })
    .into_any()
}

/// The id of a row's element.
pub fn row_id(id: &str) -> String {
    format!("row-{id}")
}
