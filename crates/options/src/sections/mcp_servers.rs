//! A station's MCP servers: how each stands, signing in, and accepting that a tool only reads.

use client::plugins;
use extension_state::registry::StationId;
use leptos::{ev, prelude::*};
use protocol::{AcceptRequest, Capability, McpServer, PluginList, ReadOnlyClaim, ServerState};

use crate::feedback::Feedback;

mod words {
    ui::messages! {
        title = "MCP servers", "MCP 服务器";
        project = "Project", "项目";
        off = "Off", "已关闭";
        starting = "Starting", "正在启动";
        sign_in(name: &str) = "Sign in to {name}", "登录 {name}";
        tools(count: usize) = "Tools ({count})", "工具（{count}）";
        accept_all(name: &str) = "Run the read-only tools of “{name}” without asking", "{name} 的只读工具无需询问";
        accept_hint = "That a tool only reads is the server’s own word. One that changes asks again.", "“只读”只是服务器自己的说法。工具一旦变化，会重新询问。";
        accept(name: &str) = "Run {name} without asking", "{name} 无需询问";
        lapsed(names: &str) = "Changed since you accepted them, so they ask again: {names}", "以下工具在你接受之后发生了变化，将重新询问：{names}";
    }
}

/// What outlasts each new listing.
#[derive(Clone, Copy)]
pub struct Servers {
    again: Trigger,
    feedback: Feedback,
    /// The servers whose tools are shown.
    opened: StoredValue<Vec<String>>,
    is_signing_in: StoredValue<bool>,
}

impl Servers {
    /// `again` asks the stations anew.
    pub fn new(again: Trigger) -> Self {
        let is_signing_in = StoredValue::new(false);
        let listener = window_event_listener(ev::focus, move |_| {
            if is_signing_in.get_value() {
                again.notify();
            }
        });
        on_cleanup(|| listener.remove());
        Self {
            again,
            feedback: Feedback::default(),
            opened: StoredValue::default(),
            is_signing_in,
        }
    }

    pub fn view(self, station: &StationId, list: &PluginList) -> Option<AnyView> {
        if list.servers.is_empty() && list.server_problems.is_empty() {
            return None;
        }
        let warn = |text: &String| view! { <p class="notice warning">{text.clone()}</p> };
        let rows = list
            .servers
            .iter()
            .map(|it| self.server(station, it, list))
            .collect_view();
        let rows = (!rows.is_empty())
            .then(|| view! { <ul class="options-list" aria-label=words::title()>{rows}</ul> });
        let problems = list.server_problems.iter().map(warn).collect_view();
        Some(view! { <h3>{words::title}</h3>{problems}{rows}{self.feedback.view()} }.into_any())
    }

    fn server(self, station: &StationId, server: &McpServer, list: &PluginList) -> AnyView {
        let state = match server.state {
            ServerState::Off => Some(words::off()),
            ServerState::Starting => Some(words::starting()),
            ServerState::Ready | ServerState::NeedsSignIn | ServerState::Failed => None,
        };
        let badges = [server.is_of_project.then(words::project), state]
            .into_iter()
            .flatten();
        let problem = |text: &String| match server.state {
            ServerState::Failed => {
                view! { <p class="notice error small" role="alert">{text.clone()}</p> }.into_any()
            }
            _ => view! { <p class="notice warning small">{text.clone()}</p> }.into_any(),
        };
        let body = match server.state {
            ServerState::NeedsSignIn => self.sign_in(station, server),
            _ => (
                server.problems.iter().map(problem).collect_view(),
                self.tools(station, server, list),
            )
                .into_any(),
        };
        view! {
            <li>
                <div class="plugin mcp-server">
                    <p class="row">
                        <strong>{server.name.clone()}</strong>
                        <span class="muted small">{server.place.clone()}</span>
                        {badges.map(|badge| view! { <span class="options-badge">{badge}</span> }).collect_view()}
                    </p>
                    {body}
                </div>
            </li>
        }
        .into_any()
    }

    fn sign_in(self, station: &StationId, server: &McpServer) -> AnyView {
        let (station, name) = (station.clone(), server.name.clone());
        let begin = move |_| {
            let (station, name) = (station.clone(), name.clone());
            self.is_signing_in.set_value(true);
            self.feedback.attempt(async move {
                let page = plugins::sign_in(&station, name).await?;
                chrome::tabs::create(&page, true)
                    .await
                    .map(drop)
                    .map_err(client::browser_fault)
            });
        };
        view! { <div><button type="button" class="button" on:click=begin>{words::sign_in(&server.name)}</button></div> }.into_any()
    }

    fn tools(self, station: &StationId, server: &McpServer, list: &PluginList) -> Option<AnyView> {
        let tools = Vec::from_iter(list.tools_of(server));
        let claims = |tool: &&Capability| tool.claim() != ReadOnlyClaim::None;
        let claiming = Vec::from_iter(tools.iter().copied().filter(claims));
        let switch = (!claiming.is_empty()).then(|| view! {
            <div class="options-choice">
                <label>{self.acceptance(station, &claiming, Some("switch"))}{words::accept_all(&server.name)}</label>
                <p class="muted small">{words::accept_hint}</p>
            </div>
        });
        let lapsed = claiming
            .iter()
            .filter(|it| it.claim() == ReadOnlyClaim::Lapsed);
        let lapsed = Vec::from_iter(lapsed.map(|it| own_name(it))).join(", ");
        let lapsed = (!lapsed.is_empty())
            .then(|| view! { <p class="notice warning small">{words::lapsed(&lapsed)}</p> });
        let row = |tool: &&Capability| {
            let choice = claims(tool).then(|| view! {
                <dd><label>{self.acceptance(station, &[tool], None)}" "{words::accept(own_name(tool))}</label></dd>
            });
            view! {
                <dt><code>{own_name(tool).to_owned()}</code></dt>
                <dd class="muted">{tool.description.clone()}</dd>
                {choice}
            }
        };
        let (name, is_open) = (
            server.name.clone(),
            self.opened.read_value().contains(&server.name),
        );
        let remember = move |event: ev::Event| {
            let is_open = event_target::<web_sys::HtmlDetailsElement>(&event).open();
            self.opened.update_value(|opened| {
                opened.retain(|it| *it != name);
                opened.extend(is_open.then(|| name.clone()));
            });
        };
        (server.state == ServerState::Ready).then(|| {
            view! {
                {switch}
                {lapsed}
                <details class="small" open=is_open on:toggle=remember>
                    <summary>{words::tools(tools.len())}</summary>
                    <dl>{tools.iter().map(row).collect_view()}</dl>
                </details>
            }
            .into_any()
        })
    }

    /// It accepts the tools as this page shows them, and not as they may have become.
    fn acceptance(
        self,
        station: &StationId,
        tools: &[&Capability],
        role: Option<&'static str>,
    ) -> AnyView {
        let is_on = tools.iter().all(|tool| tool.read_only);
        let served = Vec::from_iter(tools.iter().filter_map(|tool| tool.served.clone()));
        let server = tools
            .first()
            .map(|tool| tool.plugin.clone())
            .unwrap_or_default();
        let station = station.clone();
        let turn = move |event| {
            let is_on = event_target_checked(&event);
            let tools = served
                .iter()
                .map(|it| (it.tool.clone(), is_on.then(|| it.revision.clone())));
            let (station, request) = (
                station.clone(),
                AcceptRequest {
                    server: server.clone(),
                    tools: tools.collect(),
                },
            );
            self.feedback.attempt(async move {
                let accepted = plugins::accept(&station, &request).await;
                self.again.notify();
                accepted
            });
        };
        view! { <input type="checkbox" role=role prop:checked=is_on on:change=turn /> }.into_any()
    }
}

fn own_name(tool: &Capability) -> &str {
    tool.served.as_ref().map_or(&tool.name, |it| &it.tool)
}
