//! The plugins of the stations on this computer, and which other stations may use them.

use client::{ApiError, plugins, settings::PLUGIN_BORROWERS};
use extension_state::{
    address::BaseUrl,
    registry::{Station, StationId},
};
use leptos::{prelude::*, task::spawn_local};
use protocol::{PluginInfo, PluginList, PluginSource};

use super::mcp_servers::Servers;
use crate::controls::Section;
use crate::feedback::Feedback;
use crate::live::Stations;

mod words {
    ui::messages! {
        title = "Plugins", "插件";
        about = "Your local station runs them, and can always use them. They ask before they act, unless they only read.", "插件由本地站点运行，本地站点始终可以使用它们。除只读操作外，运行前都会先询问。";
        no_lender = "No station lends plugins. Start the local station and sign in to it.", "没有站点提供插件。请启动本地站点并登录。";
        not_owner = "Only this station’s first account can use its plugins.", "只有此站点的第一个账号可以使用它的插件。";
        no_plugins = "It has no plugins.", "没有插件。";
        not_listed = "It did not list any plugins. See its status under Stations.", "未能列出插件。请在“站点”中查看它的状态。";
        on_station(name: &str) = "On {name}", "位于 {name}";
        reload = "Reload plugins", "重新加载插件";
        dev = "Dev", "开发";
        user = "User", "用户";
        bundled = "Bundled", "内置";
        capabilities = "Capabilities", "能力";
        read_only = "read-only", "只读";
        shadowed = "overridden", "已被覆盖";
        workflow = "workflow", "工作流";
        lend_to(name: &str) = "Lend plugins to {name}", "把插件借给 {name}";
        lend_hint = "That station and its model then see the names, descriptions and results of the plugins and MCP tools.", "该站点及其模型将能看到插件和 MCP 工具的名称、说明和运行结果。";
    }
}

/// A station that announces plugins, or that could not be asked.
#[derive(Clone, PartialEq)]
struct Lender {
    id: StationId,
    name: String,
    list: Result<Option<PluginList>, ApiError>,
}

#[component]
pub fn Plugins() -> impl IntoView {
    let stations = expect_context::<Stations>();
    let (lenders, again) = follow_lenders(stations);
    let allowed = ui::setting::follow(PLUGIN_BORROWERS);
    let feedback = Feedback::default();
    let servers = Servers::new(again);

    // A station that is removed and added again starts with lending off, like any new one.
    Effect::new(move || {
        let Some(Ok(registry)) = stations.0.get() else {
            return;
        };
        let is_saved = move |url: &BaseUrl| registry.at(url).is_some();
        if !allowed.read_untracked().iter().all(&is_saved) {
            feedback.attempt_locally(PLUGIN_BORROWERS.update(move |urls| urls.retain(is_saved)));
        }
    });
    let borrowers = move || {
        let (lenders, mut all) = (lenders.get().unwrap_or_default(), stations.get().stations);
        all.retain(|station| {
            allowed.read().contains(&station.base_url)
                || lenders.iter().any(|it| it.id != station.id)
        });
        all
    };
    let switch = move |Station { name, base_url, .. }| {
        let url = StoredValue::new(base_url);
        let turn = move |event| {
            let (url, on) = (url.get_value(), event_target_checked(&event));
            feedback.attempt_locally(PLUGIN_BORROWERS.update(move |urls| {
                urls.retain(|other| *other != url);
                urls.extend(on.then_some(url));
            }));
        };
        view! {
            <div class="options-choice">
                <label>
                    <input type="checkbox" role="switch" prop:checked=move || allowed.read().contains(&url.read_value()) on:change=turn />
                    {move || words::lend_to(&name)}
                </label>
                <p class="muted small">{words::lend_hint}</p>
            </div>
        }
    };
    let listing = move || match &lenders.get()?[..] {
        [] => Some(view! { <p class="muted">{words::no_lender}</p> }.into_any()),
        lenders => Some(
            lenders
                .iter()
                .map(|it| lender(it, servers))
                .collect_view()
                .into_any(),
        ),
    };
    view! {
        <Section id="plugins" title=words::title about=words::about>
            <For each=borrowers key=|station| (station.id.clone(), station.name.clone()) children=switch />
            {feedback.view()}
            {listing}
            <div><button type="button" class="button" on:click=move |_| again.notify()>{words::reload}</button></div>
        </Section>
    }
}

/// The lenders, which are `None` until asked, and a trigger that asks them again.
fn follow_lenders(stations: Stations) -> (ReadSignal<Option<Vec<Lender>>>, Trigger) {
    // Only what decides the answer, or each rotation of a token would ask again.
    let asked = Memo::new(move |_| {
        let all = stations
            .get()
            .stations
            .into_iter()
            .filter(Station::may_lend);
        all.map(|it| (it.id, it.name, it.base_url))
            .collect::<Vec<_>>()
    });
    let ((lenders, set), again) = (signal(None), Trigger::new());
    Effect::new(move || {
        again.track();
        let stations = asked.get();
        spawn_local(async move {
            let mut found = Vec::new();
            for (id, name, base_url) in stations.clone() {
                let list = match plugins::are_at(&base_url).await {
                    Ok(false) => continue,
                    Ok(true) => plugins::list(&id).await,
                    Err(error) => Err(error),
                };
                found.push(Lender { id, name, list });
            }
            if *asked.read_untracked() == stations {
                set.set(Some(found));
            }
        });
    });
    (lenders, again)
}

fn lender(lender: &Lender, servers: Servers) -> AnyView {
    let remark = |text: String| view! { <p class="muted">{text}</p> }.into_any();
    let body = match &lender.list {
        // The station's own card, above, raises the alarm.
        Err(_) => remark(words::not_listed().into()),
        Ok(None) => remark(words::not_owner().into()),
        Ok(Some(list)) => {
            let warn = |text: &String| view! { <p class="notice warning">{text.clone()}</p> };
            let rows = list
                .plugins
                .iter()
                .map(|it| plugin(it, list))
                .collect_view();
            let plugins = if rows.is_empty() {
                remark(words::no_plugins().into())
            } else {
                view! { <ul class="options-list">{rows}</ul> }.into_any()
            };
            let served = servers.view(&lender.id, list);
            (
                list.problems.iter().map(warn).collect_view(),
                plugins,
                served,
            )
                .into_any()
        }
    };
    view! { <h3>{words::on_station(&lender.name)}</h3>{body} }.into_any()
}

fn plugin(plugin: &PluginInfo, list: &PluginList) -> AnyView {
    let source = match plugin.source {
        PluginSource::Dev => words::dev(),
        PluginSource::User => words::user(),
        PluginSource::Bundled => words::bundled(),
    };
    let tag = |name: &str, note: Option<&'static str>| {
        view! { <span><code>{name.to_owned()}</code>" "<span class="muted">{note}</span></span> }
            .into_any()
    };
    let capabilities = plugin.capabilities.iter().map(|name| {
        let reads = || {
            list.capabilities
                .iter()
                .any(|it| it.name == *name && it.read_only)
        };
        let note = plugin.shadowed.contains(name).then(words::shadowed);
        tag(name, note.or_else(|| reads().then(words::read_only)))
    });
    let workflows = (list.workflows.iter().filter(|it| it.plugin == plugin.name))
        .filter_map(|it| it.definition["name"].as_str())
        .map(|name| tag(name, Some(words::workflow())));
    let error =
        |text: &String| view! { <p class="notice error small" role="alert">{text.clone()}</p> };
    view! {
        <li>
            <div class="plugin">
                <p class="row">
                    <strong>{plugin.name.clone()}</strong>
                    <span class="muted small">{plugin.version.clone()}</span>
                    <span class="options-badge">{source}</span>
                </p>
                <p class="muted">{plugin.description.clone()}</p>
                <p class="row small" role="group" aria-label=words::capabilities()>{capabilities.chain(workflows).collect_view()}</p>
                {plugin.errors.iter().map(error).collect_view()}
            </div>
        </li>
    }
    .into_any()
}
