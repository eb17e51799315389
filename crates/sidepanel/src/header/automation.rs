use actions::{Grant, Host, Mode, Place};
use client::settings::{MODE, TRUSTED_SITES};
use leptos::{prelude::*, task::spawn_local};
use session::link::Wish;
use ui::{Glyph, Icon, Menu, setting::follow};

use crate::{
    attach::front::front_tab,
    cards::sources,
    choice::Choice,
    tasks::keep,
    tools::{self, OtherAgents},
    words,
};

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
    let others = expect_context::<OtherAgents>();
    // Each with the other agent that holds it, if that is not this chat.
    let grants = Memo::new(move |_| {
        let own = |place| (None, own_grant(&place), place);
        let mut grants = Vec::from_iter(tools::grants().into_iter().map(own));
        for client in others
            .latest
            .read()
            .iter()
            .flat_map(|it| it.status.clients.iter().chain(&it.status.tasks))
        {
            grants.extend(client.grants.iter().map(|place| {
                (
                    Some(client.name.clone()),
                    (not_asking(place), words::granted_to_client(&client.name)),
                    place.clone(),
                )
            }));
        }
        grants
    });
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
    let chosen = move |mode| {
        if mode == Mode::Ask {
            tools::session().revoke_all();
            others.send(&Wish::RevokeAll);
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
    let grant_choice =
        move |(client, (name, detail), place): (Option<String>, (String, String), Place)| {
            let revoke = move |_| match client.clone() {
                Some(client) => others.send(&Wish::Revoke {
                    client,
                    place: place.clone(),
                }),
                None => tools::session().revoke(&place),
            };
            view! { <Choice chosen=true name detail on_click=revoke /> }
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

/// What the panel's conversations may do in a place, and for how long.
fn own_grant(place: &Place) -> (String, String) {
    let (grants, name) = (tools::session().grants_in(place), place.to_string());
    let has = |grant: fn(Place) -> Grant| grants.contains(&grant(place.clone()));
    let (acts, task) = (has(Grant::Act), has(Grant::Task));
    let parts = [
        acts.then(|| not_asking(place)),
        (task && !acts).then(|| words::granted_task(&name)),
        sources(&grants).map(|from| words::granted_carrying(&from, &name)),
    ];
    let detail = match task && grants.len() == 1 {
        true => words::granted_task_detail(),
        false => words::granted_detail(),
    };
    (
        Vec::from_iter(parts.into_iter().flatten()).join(" · "),
        detail.into(),
    )
}

fn not_asking(place: &Place) -> String {
    match place {
        Place::Site(host) => words::granted_site(host.as_str()),
        Place::Capability(name) => words::granted_capability(name),
    }
}
