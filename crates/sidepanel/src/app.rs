use extension_state::registry::{Registry, Station};
use leptos::prelude::*;
use ui::{Glyph, Icon, sign_in::SignIn};

use crate::{
    boot,
    chats::Chats,
    conversation_view::Conversation,
    header::{Header, Tools},
    history::{History, deletion::Deletion},
    lifeline,
    link::{Link, Screen},
    remembered::Remembered,
    tasks::{Start, Tasks, keep},
    words,
};

#[component]
pub fn App() -> impl IntoView {
    let loaded = RwSignal::new(None::<Result<Registry, client::ApiError>>);
    keep(client::stations::watch(move |registry| {
        loaded.set(Some(Ok(registry)));
    }));
    let early = boot::registry();
    let start = early.as_ref().map_or(Start::AtOnce, |_| Start::WhenSpare);
    Tasks::of_this_view().start(start, async move {
        let registry = client::stations::load().await;
        if loaded.read_untracked().is_none() {
            loaded.set(Some(registry));
        }
    });
    let known = Memo::new(move |_| loaded.get().or_else(|| early.clone().map(Ok)));
    let registry = Memo::new(move |_| known.get().and_then(Result::ok).unwrap_or_default());
    let failure = Memo::new(move |_| known.get().map(Result::err));

    // A refreshed token or a new name must not reset the chat; another station, address or account must.
    let account = Memo::new(move |_| {
        registry
            .read()
            .active()
            .map(|it| (Remembered::of(it), it.base_url.clone(), it.auth.is_some()))
    });
    let last_station = StoredValue::new(None);

    move || {
        account.get();
        if let Some(error) = failure.get()? {
            return Some(view! { <Unreadable error /> }.into_any());
        }
        let Some(station) = registry.read_untracked().active().cloned() else {
            return Some(view! { <Welcome /> }.into_any());
        };
        let previous = last_station.write_value().replace(station.id.clone());
        if previous.is_some_and(|previous| previous != station.id) {
            Remembered::of(&station).set_conversation(None);
        }
        Some(match station.auth {
            Some(_) => view! { <SignedIn station registry /> }.into_any(),
            None => view! { <SignedOut station registry /> }.into_any(),
        })
    }
}

#[component]
fn SignedIn(station: Station, registry: Memo<Registry>) -> impl IntoView {
    let link = Link::to(&station);
    provide_context(link);
    let chats = Chats::of_this_view(link);
    provide_context(chats);
    provide_context(chats.worker);
    lifeline::keep(chats);
    let deletion = Deletion::resume(link, chats);
    view! {
        <Header registry reachable=link.reachable><Tools /></Header>
        <main class="workspace">
            <Show when=move || link.screen.get() == Screen::History><History deletion /></Show>
            {move || {
                let session = link.opening.get();
                let chat = untrack(|| chats.open(session));
                view! { <Conversation link chat /> }
            }}
        </main>
    }
}

#[component]
fn SignedOut(station: Station, registry: Memo<Registry>) -> impl IntoView {
    view! {
        <Header registry />
        <main class="centred">
            <div class="stack">
                <h2>{words::sign_in_again}</h2>
                <p class="muted">{station.base_url.to_string()}</p>
                <SignIn station />
            </div>
        </main>
    }
}

#[component]
fn Welcome() -> impl IntoView {
    view! {
        <main class="centred">
            <div class="greeting">
                <Icon glyph=Glyph::LEAF />
                <h1>"Greenhouse Bridge"</h1>
                <p class="muted">{words::welcome}</p>
                <button class="button primary" on:click=|_| chrome::runtime::open_options_page()>
                    {words::connect_a_station}
                </button>
            </div>
        </main>
    }
}

#[component]
fn Unreadable(error: client::ApiError) -> impl IntoView {
    view! {
        <main class="centred">
            <p class="notice error" role="alert">{move || ui::errors::explain(&error)}</p>
        </main>
    }
}
