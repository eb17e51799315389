mod automation;
mod stations;
mod task_list;

use extension_state::registry::Registry;
use leptos::prelude::*;
use ui::{Glyph, Icon, IconButton};

use self::{automation::AutomationMenu, stations::StationMenu, task_list::TaskList};
use crate::{
    link::{Link, Screen},
    words,
};

#[component]
pub fn Header(
    registry: Memo<Registry>,
    #[prop(into, optional)] reachable: Signal<Option<bool>>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <header class="header">
            <h1 class="visually-hidden">"Greenhouse Bridge"</h1>
            <StationMenu registry reachable />
            {children.map(|tools| tools())}
            <IconButton
                glyph=Glyph::SETTINGS
                label=words::settings
                on_click=|_| chrome::runtime::open_options_page()
            />
        </header>
    }
}

/// The header's controls for a station that is signed in.
#[component]
pub fn Tools() -> impl IntoView {
    let link = expect_context::<Link>();
    let toggle = move |screen: Screen, glyph, label: fn() -> &'static str| {
        let kind = std::mem::discriminant(&screen);
        let shown = move || std::mem::discriminant(&*link.screen.read()) == kind;
        let flip = move |_| {
            link.screen.set(if untrack(shown) {
                Screen::Chat
            } else {
                screen.clone()
            })
        };
        view! {
            <button class="icon-button" aria-label=label title=label aria-pressed=move || shown().to_string() on:click=flip>
                <Icon glyph />
            </button>
        }
    };
    view! {
        <TaskList />
        <AutomationMenu />
        <IconButton glyph=Glyph::PLUS label=words::new_chat on_click=move |_| link.open(None) />
        {toggle(Screen::History, Glyph::HISTORY, words::history)}
        {toggle(Screen::Knowledge(None), Glyph::BOOK, words::knowledge)}
    }
}
