//! The sites that the user lets the extension reach.

use chrome::ChromeError;
use chrome::permissions::{self, Permissions};
use client::sites::{self, REMOVED};
use extension_state::host_access::{ALL_SITES, ALL_URLS, pattern_for, serves};
use futures::FutureExt;
use leptos::prelude::*;

use crate::controls::{RemovableList, Section, Switch};
use crate::feedback::Feedback;
use crate::live::{Granted, Stations};

mod words {
    ui::messages! {
        title = "Site access", "网站访问权限";
        about = "The extension reaches only your stations and the sites that you allow. It asks when an action needs another.",
            "本扩展只能访问你的站点和你允许的网站。操作需要其他网站时会先询问。";
        all = "Allow all sites", "允许所有网站";
        all_hint = "The agent can then read any tab without asking for access. Approvals still apply.",
            "开启后，智能体无需申请即可读取任何标签页。操作确认仍然有效。";
        blocked = "Still blocked, because you removed them:", "以下网站已被你移除，仍被阻止：";
        unblock = "Allow again", "重新允许";
        unblock_named(site: &str) = "Allow {site} again", "重新允许 {site}";
        of_station(names: &str) = "Needed for your station {names}", "站点 {names} 需要此权限";
        none = "No single site has been allowed.", "尚未单独允许任何网站。";
    }
}

#[component]
pub fn SiteAccess() -> impl IntoView {
    let Granted(granted) = expect_context();
    let stations = expect_context::<Stations>();
    let feedback = Feedback::default();
    let is_broad = |pattern: &String| ALL_SITES.contains(&pattern.as_str()) || pattern == ALL_URLS;
    let single = move || {
        granted
            .get()
            .origins
            .into_iter()
            .filter(move |pattern| !is_broad(pattern))
    };
    let items = Signal::derive(move || {
        single()
            .map(|pattern| pattern.trim_end_matches("/*").to_owned())
            .collect::<Vec<_>>()
    });

    let turn = move |on| {
        if on {
            let answer = permissions::request(&Permissions::origins(ALL_SITES));
            // All means all, whatever was removed before.
            return async move {
                if answer.await? {
                    REMOVED.set(&Vec::new()).await
                } else {
                    Ok(())
                }
            }
            .boxed_local();
        }
        let saved = stations.get_untracked().stations;
        let signed_in = saved.iter().filter(|station| station.auth.is_some());
        let kept = untrack(single).chain(signed_in.map(|station| pattern_for(&station.base_url)));
        narrow_to(Permissions::origins(kept)).boxed_local()
    };
    let on_remove =
        move |site: String| feedback.attempt_locally(sites::remove(format!("{site}/*")));
    let note = Callback::new(move |site: String| {
        let saved = stations.get().stations;
        let served = saved.iter().filter(|it| serves(&site, &it.base_url));
        let names = Vec::from_iter(served.map(|it| it.name.as_str()));
        (!names.is_empty()).then(|| words::of_station(&names.join(", ")))
    });
    let has_all = Signal::derive(move || granted.read().origins.iter().any(is_broad));
    let removed = ui::setting::follow(REMOVED);
    let exception = move |pattern: String| {
        let site = pattern.trim_end_matches("/*").to_owned();
        let label = words::unblock_named(&site);
        let allow = move |_| {
            let pattern = pattern.clone();
            feedback.attempt_locally(
                REMOVED.update(move |removed| removed.retain(|it| *it != pattern)),
            );
        };
        view! { <li><span>{site}</span><button type="button" class="button small" aria-label=label on:click=allow>{words::unblock}</button></li> }
    };
    let exceptions =
        move || {
            let mut removed = removed.get();
            removed.retain(|pattern| has_all.get() && !granted.read().origins.contains(pattern));
            (!removed.is_empty()).then(|| view! {
            <p class="muted">{words::blocked}</p>
            <ul class="options-list">{removed.into_iter().map(exception).collect_view()}</ul>
        })
        };

    view! {
        <Section id="site-access" title=words::title about=words::about>
            <Switch
                label=words::all
                hint=words::all_hint
                on=has_all
                feedback
                turn
                is_on=async || permissions::contains(&Permissions::origins(ALL_SITES)).await == Ok(true)
            />
            <RemovableList items empty=words::none note on_remove />
            {exceptions}
            {feedback.view()}
        </Section>
    }
}

/// Giving up all sites takes every single site with it, so those are asked for again. Chrome
/// returns them with no prompt if the user granted them before.
async fn narrow_to(kept: Permissions) -> Result<(), ChromeError> {
    permissions::remove(&Permissions::origins(
        ALL_SITES.into_iter().chain([ALL_URLS]),
    ))
    .await?;
    if !kept.origins.is_empty() {
        permissions::request(&kept).await?;
    }
    Ok(())
}
