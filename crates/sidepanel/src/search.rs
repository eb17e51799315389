//! The search box at the head of the history and knowledge screens.

use std::time::Duration;

use leptos::{html, prelude::*};
use ui::{Glyph, IconButton};

use crate::{
    focus,
    link::{Link, Screen},
    tasks::Tasks,
    words,
};

/// A pause in typing this long is worth a request.
const PAUSE: Duration = Duration::from_millis(200);

/// Sets `query` once the user pauses.
#[component]
pub fn SearchBar(
    link: Link,
    label: fn() -> &'static str,
    query: RwSignal<String>,
) -> impl IntoView {
    let tasks = Tasks::of_this_view();
    let field = focus::on_arrival::<html::Input>();
    let input = move |event| {
        let field = event_target::<web_sys::HtmlInputElement>(&event);
        let typed = field.value();
        tasks.spawn(async move {
            chrome::timer::sleep(PAUSE).await;
            if field.value() == typed && *query.read_untracked() != typed.trim() {
                query.set(typed.trim().to_owned());
            }
        });
    };
    view! {
        <div class="screen-bar">
            <IconButton glyph=Glyph::BACK label=words::back_to_chat on_click=move |_| link.screen.set(Screen::Chat) />
            <input type="search" id=focus::SCREEN node_ref=field aria-label=label placeholder=label value=query.get_untracked() on:input=input />
        </div>
    }
}

/// A request that failed, with a way to make it again.
#[component]
pub fn Failure(text: String, #[prop(into)] retry: Callback<()>) -> impl IntoView {
    view! {
        <div class="notice note error">
            <p role="alert">{text}</p>
            <button class="button small" on:click=move |_| retry.run(())>{words::retry}</button>
        </div>
    }
}
