//! The switch that lets MCP clients and the shell use this browser, and who is connected.

use actions::Place;
use client::settings::{CUT_OFF_CLIENTS, MCP_ENABLED};
use leptos::prelude::*;
use serde::Deserialize;
use session::link::{ConnectedClient, LinkState, Status, View, Wish};
use ui::{link::Feed, setting::follow};

use crate::controls::{Section, Switch};
use crate::feedback::Feedback;

mod words {
    ui::messages! {
        title = "Other agents", "其他智能体";
        label = "Let other agents use this browser", "允许其他智能体使用此浏览器";
        hint = "MCP clients and scripts on this computer can then read the sites that you have allowed. Their writes pass the same gate.",
            "开启后，本机上的 MCP 客户端和脚本可以读取你已允许的网站。它们的写入操作同样需要经过确认。";
        no_station = "Sign in to a station on this computer, as its owner.", "请以所有者身份登录本机上的站点。";
        linked(station: &str) = "Linked to {station}.", "已连接到 {station}。";
        unreachable(station: &str) = "{station} cannot be reached. Start it, and it is linked by itself.", "无法连接 {station}。启动后会自动连接。";
        not_owner(station: &str) = "Only the owner of {station}, its first account, can link a browser.", "只有 {station} 的所有者（第一个账户）才能连接浏览器。";
        taken(station: &str) = "Another browser is linked to {station}. Turn this off there.", "另一个浏览器已连接到 {station}，请先在那里关闭此选项。";
        unsupported(station: &str) = "{station} does not serve other agents. That takes a current bridge-station.", "{station} 不支持其他智能体，需要较新的 bridge-station。";
        nobody = "Nobody is connected. For a client’s settings, run", "暂无连接。要获取客户端配置，请运行";
        list = "Agents", "智能体";
        connected = "Connected", "已连接";
        is_cut_off = "Cut off", "已断开";
        cut_off = "Cut off", "断开";
        let_in = "Let in again", "重新允许";
        not_asking(place: &str) = "Not asking on {place}.", "在 {place} 上不再询问。";
        ask_again = "Ask again", "恢复询问";
    }
}

/// The part of the worker's message that this page shows.
#[derive(Deserialize)]
struct Overview {
    status: Status,
}

fn explain((station, state): (String, LinkState)) -> impl IntoView {
    let (words, class): (fn(&str) -> String, _) = match state {
        LinkState::Linked => (words::linked, "muted"),
        LinkState::Unreachable => (words::unreachable, "notice warning"),
        LinkState::NotOwner => (words::not_owner, "notice warning"),
        LinkState::Taken => (words::taken, "notice warning"),
        LinkState::Unsupported => (words::unsupported, "notice warning"),
    };
    view! { <p class=class>{words(&station)}</p> }
}

#[component]
pub fn OtherAgents() -> impl IntoView {
    let (feed, cut_off) = (
        Feed::<Overview>::follow(View::Options, || false),
        follow(CUT_OFF_CLIENTS),
    );
    let feedback = Feedback::default();
    let status = Memo::new(move |_| feed.latest.read().as_ref().map(|it| it.status.clone()));
    let clients = Memo::new(move |_| {
        let mut clients = status.get().map(|it| it.clients).unwrap_or_default();
        for name in cut_off.get() {
            if clients.iter().all(|it| it.name != name) {
                clients.push(ConnectedClient {
                    name,
                    grants: [].into(),
                });
            }
        }
        clients
    });
    let row = move |name: String| {
        let name = StoredValue::new(name);
        let is_out = move || cut_off.read().contains(&name.read_value());
        let flip = move |_| {
            let (name, was_out) = (name.get_value(), untrack(is_out));
            feedback.attempt_locally(CUT_OFF_CLIENTS.update(move |names| {
                names.retain(|other| *other != name);
                names.extend((!was_out).then_some(name));
            }));
        };
        let grant = move |place: Place| {
            let text = words::not_asking(&place.to_string());
            let client = name.get_value();
            let wish = Wish::Revoke { client, place };
            view! {
                <p class="muted small">
                    {text} " " <button type="button" class="button quiet small" on:click=move |_| feed.send(&wish)>{words::ask_again}</button>
                </p>
            }
        };
        let grants = move || {
            let own = clients
                .get()
                .into_iter()
                .filter(|it| it.name == *name.read_value());
            own.flat_map(|it| it.grants).map(grant).collect_view()
        };
        view! {
            <li>
                <div>
                    <strong><bdi>{name.get_value()}</bdi></strong>" "
                    <span class="muted">{move || if is_out() { words::is_cut_off() } else { words::connected() }}</span>
                    {grants}
                </div>
                <button type="button" class="button" on:click=flip>
                    {move || if is_out() { words::let_in() } else { words::cut_off() }}
                </button>
            </li>
        }
    };
    let stations = move || {
        let Status { stations, .. } = status.get()?;
        let is_linked = stations.values().any(|state| *state == LinkState::Linked);
        let advice = stations
            .is_empty()
            .then(|| view! { <p class="notice warning">{words::no_station}</p> });
        let how = (is_linked && clients.read().is_empty())
            .then(|| view! { <p class="muted">{words::nobody} " " <code>"bridge-station mcp --print-config"</code></p> });
        let shown = stations
            .into_iter()
            .filter(|(_, state)| !is_linked || *state == LinkState::Linked);
        Some((advice, shown.map(explain).collect_view(), how))
    };
    view! {
        <Section id="other-agents" title=words::title>
            <Switch
                label=words::label
                hint=words::hint
                on=follow(MCP_ENABLED)
                feedback
                turn=async |on| MCP_ENABLED.set(&on).await
                is_on=async || MCP_ENABLED.get().await
            />
            {stations}
            <Show when=move || status.read().is_some() && !clients.read().is_empty()>
                <ul class="options-list" aria-label=words::list>
                    <For each=move || clients.get().into_iter().map(|it| it.name) key=String::clone children=row />
                </ul>
            </Show>
            {feedback.view()}
        </Section>
    }
}
