use extension_state::registry::{Registry, Station};
use leptos::{prelude::*, task::spawn_local};
use ui::{Glyph, Icon, Menu};

use crate::{choice::Choice, words};

/// The status dot, which is also the station switcher.
#[component]
pub fn StationMenu(registry: Memo<Registry>, reachable: Signal<Option<bool>>) -> impl IntoView {
    let name = move || {
        registry
            .read()
            .active()
            .map(|station| station.name.clone())
            .unwrap_or_default()
    };
    let label = move || match reachable.get() {
        Some(true) => words::station_up(&name()),
        Some(false) => words::station_down(&name()),
        None => words::station_unknown(&name()),
    };
    let button = move || {
        view! {
            <span class="dot" class:up=move || reachable.get() == Some(true) class:down=move || reachable.get() == Some(false) />
            <span class="truncate">{name}</span>
            <Icon glyph=Glyph::CHEVRON />
        }
    };
    let choice = move |station: Station| {
        let active = registry.read_untracked().active_id.as_ref() == Some(&station.id);
        let detail = match &station.auth {
            Some(auth) => auth.user.email.clone(),
            None => words::signed_out().to_owned(),
        };
        let activate = move |_| {
            let id = station.id.clone();
            // A failure shows as the station staying as it was.
            spawn_local(async move { drop(client::stations::activate(id).await) });
        };
        view! { <Choice chosen=active name=station.name detail on_click=activate /> }
    };
    view! {
        <Menu label button class="pill station-button">
            {move || registry.get().stations.into_iter().map(choice).collect_view()}
            <hr />
            <button class="menu-item" on:click=|_| chrome::runtime::open_options_page()>
                {words::manage_stations}
            </button>
        </Menu>
    }
}
