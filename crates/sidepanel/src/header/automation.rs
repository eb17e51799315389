use actions::{Host, Mode};
use client::settings::{MODE, TRUSTED_SITES};
use leptos::{prelude::*, task::spawn_local};
use ui::{Glyph, Icon, Menu, setting::follow};

use super::Choice;
use crate::{attach::front_tab, words};

/// Ask or Auto, and YOLO for the site in front of the user.
#[component]
pub fn AutomationMenu() -> impl IntoView {
    let (mode, trusted) = (follow(MODE), follow(TRUSTED_SITES));
    let tab = front_tab();
    let host = Memo::new(move |_| Host::of_url(&tab.read().as_ref()?.url));
    let yolo = Memo::new(move |_| {
        host.get()
            .is_some_and(|host| trusted.read().contains(&host))
    });
    let name = move || match mode.get() {
        _ if yolo.get() => words::yolo(),
        Mode::Ask => words::mode_ask(),
        Mode::Auto => words::mode_auto(),
    };
    let button = move || view! { <span class="mode" class:yolo=yolo><Icon glyph=Glyph::SHIELD />{name}</span> };

    // The menu shows what is stored, so a failed write shows as no change.
    let mode_choice = move |choice: Mode,
                            name: fn() -> &'static str,
                            detail: fn() -> &'static str| {
        let choose = move |_| spawn_local(async move { drop(MODE.set(&choice).await) });
        view! { <Choice chosen=Signal::derive(move || mode.get() == choice) name detail on_click=choose /> }
    };
    let yolo_choice = move |host: Host| {
        let name = words::yolo_on(&host.to_string());
        let flip = move |_| {
            let (host, turn_on) = (host.clone(), !yolo.get_untracked());
            spawn_local(async move {
                let change = |hosts: &mut Vec<Host>| {
                    hosts.retain(|trusted| *trusted != host);
                    hosts.extend(turn_on.then(|| host.clone()));
                };
                drop(TRUSTED_SITES.update(change).await);
            });
        };
        view! { <hr /><Choice chosen=yolo name detail=words::yolo_detail on_click=flip /> }
    };
    view! {
        <Menu label=move || words::automation(name()) button class="pill">
            {mode_choice(Mode::Ask, words::mode_ask, words::mode_ask_detail)}
            {mode_choice(Mode::Auto, words::mode_auto, words::mode_auto_detail)}
            {move || host.get().map(yolo_choice)}
        </Menu>
    }
}
