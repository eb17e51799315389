use actions::{Host, Mode, Place};
use client::settings::{MODE, TRUSTED_SITES};
use leptos::{prelude::*, task::spawn_local};
use ui::{Glyph, Icon, Menu, setting::follow};

use crate::{attach::front::front_tab, choice::Choice, tasks::keep, tools, words};

/// Ask or Auto, YOLO for the site in front of the user, and where they have said not to ask again.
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
    let grants = Memo::new(|_| tools::grants());
    let label = move || match grants.read().len() {
        0 => words::automation(name()),
        count => words::automation_with_grants(name(), count),
    };
    let count = move || {
        Some(grants.read().len())
            .filter(|count| *count > 0)
            .map(|count| view! { <span class="grant-count">{count}</span> })
    };
    let button = move || view! { <span class="mode" class:yolo=yolo><Icon glyph=Glyph::SHIELD />{name}{count}</span> };
    // Ask means ask, also when the mode changes to it in the options or in another window.
    let chosen = |mode| {
        if mode == Mode::Ask {
            tools::session().revoke_all();
        }
    };
    keep(MODE.watch(chosen));

    // The menu shows what is stored, so a failed write shows as no change.
    let mode_choice = move |choice: Mode,
                            name: fn() -> &'static str,
                            detail: fn() -> &'static str| {
        let choose = move |_| {
            chosen(choice);
            spawn_local(async move { drop(MODE.set(&choice).await) });
        };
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
    let grant_choice = |place: Place| {
        let name = match &place {
            Place::Site(host) => words::granted_site(host.as_str()),
            Place::Capability(name) => words::granted_capability(name),
        };
        view! { <Choice chosen=true name detail=words::granted_detail on_click=move |_| tools::session().revoke(&place) /> }
    };
    view! {
        <Menu label button class="pill">
            {mode_choice(Mode::Ask, words::mode_ask, words::mode_ask_detail)}
            {mode_choice(Mode::Auto, words::mode_auto, words::mode_auto_detail)}
            {move || (!grants.read().is_empty()).then(|| view! { <hr />{grants.get().into_iter().map(grant_choice).collect_view()} })}
            {move || host.get().map(yolo_choice)}
        </Menu>
    }
}
