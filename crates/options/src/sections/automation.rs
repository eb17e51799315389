//! When the agent has to ask: the mode, Strict, and the YOLO and sensitive sites.

use actions::{Host, Mode};
use client::settings::{Key, MODE, SENSITIVE_SITES, STRICT, TRUSTED_SITES};
use leptos::{ev, prelude::*};

use crate::controls::{RemovableList, Section, Switch, Words, choice};
use crate::feedback::Feedback;

mod words {
    ui::messages! {
        title = "Approvals", "操作确认";
        mode = "When the agent clicks or types", "智能体点击或输入时";
        ask = "Ask", "询问";
        ask_hint = "Every change to a page waits for your approval.", "对网页的每次改动都需你确认。";
        auto = "Auto", "自动";
        auto_hint = "Ordinary changes just happen. Passwords, payments, submitting, deleting and sensitive sites still ask.",
            "普通改动直接执行。涉及密码、付款、提交、删除和敏感网站时仍会询问。";
        strict = "Strict", "严格模式";
        strict_hint = "Also ask before going to a site that is new to the conversation.",
            "前往本次对话中未访问过的网站前也先询问。";
        trusted = "YOLO sites", "YOLO 网站";
        trusted_about = "On these sites nothing asks. Add one from the side panel’s header.",
            "在这些网站上执行操作不会询问。可在侧边栏顶部添加。";
        no_trusted = "No YOLO sites.", "没有 YOLO 网站。";
        sensitive = "Sensitive sites", "敏感网站";
        sensitive_about = "These ask even in Auto, subdomains included. Well-known banking, payment, sign-in and cloud sites already do.",
            "这些网站及其子域名即使在自动模式下也会询问。常见的银行、支付、登录和云服务网站已默认包含。";
        no_sensitive = "None added.", "尚未添加。";
        site = "Site to treat as sensitive", "要设为敏感的网站";
        add = "Add", "添加";
        not_a_site = "That is not a site’s name. Enter one like payroll.example.com.",
            "网站名称无效。请输入形如 payroll.example.com 的名称。";
    }
}

#[component]
pub fn Automation() -> impl IntoView {
    let feedback = Feedback::default();
    let mode = ui::setting::follow(MODE);
    let radio = move |value: Mode, label: Words, hint: Words| {
        let choose = move |_| feedback.attempt_locally(async move { MODE.set(&value).await });
        let chosen = move || mode.get() == value;
        choice(
            label,
            hint,
            view! { <input type="radio" name="mode" prop:checked=chosen on:change=choose /> },
        )
    };
    view! {
        <Section id="approvals" title=words::title>
            <fieldset class="stack">
                <legend class="visually-hidden">{words::mode}</legend>
                {radio(Mode::Ask, words::ask, words::ask_hint)}
                {radio(Mode::Auto, words::auto, words::auto_hint)}
            </fieldset>
            <Switch
                label=words::strict
                hint=words::strict_hint
                on=ui::setting::follow(STRICT)
                feedback
                turn=|on| async move { STRICT.set(&on).await }
                is_on=async || STRICT.get().await
            />
            <HostList stored=TRUSTED_SITES title=words::trusted about=words::trusted_about empty=words::no_trusted feedback />
            <HostList stored=SENSITIVE_SITES title=words::sensitive about=words::sensitive_about empty=words::no_sensitive feedback />
            <AddSensitive feedback />
            {feedback.view()}
        </Section>
    }
}

#[component]
fn HostList(
    stored: Key<Vec<Host>>,
    title: Words,
    about: Words,
    empty: Words,
    feedback: Feedback,
) -> impl IntoView {
    let hosts = ui::setting::follow(stored);
    let items =
        Signal::derive(move || hosts.read().iter().map(Host::to_string).collect::<Vec<_>>());
    let on_remove = move |removed: String| {
        feedback.attempt_locally(
            stored.update(move |hosts| hosts.retain(|host| host.as_str() != removed)),
        );
    };
    view! {
        <div class="options-subheading">
            <h3>{title}</h3>
            <p class="muted small">{about}</p>
        </div>
        <RemovableList items empty on_remove />
    }
}

#[component]
fn AddSensitive(feedback: Feedback) -> impl IntoView {
    let typed = RwSignal::new(String::new());
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let Some(host) = site_from_typed(&typed.get_untracked()) else {
            return feedback.problem(words::not_a_site());
        };
        typed.set(String::new());
        feedback.attempt_locally(SENSITIVE_SITES.update(move |hosts| {
            if !hosts.contains(&host) {
                hosts.push(host);
            }
        }));
    };
    view! {
        <form class="row options-entry" on:submit=submit>
            <input type="text" inputmode="url" spellcheck="false" aria-label=words::site placeholder="payroll.example.com" bind:value=typed />
            <button type="submit" class="button">{words::add}</button>
        </form>
    }
}

/// An entry covers every subdomain and port, so those parts of what was typed are dropped.
pub fn site_from_typed(typed: &str) -> Option<Host> {
    let address = client::stations::parse_address(&typed.replacen("*.", "", 1)).ok()?;
    let name = address.host().trim_matches('.');
    name.strip_prefix("www.")
        .filter(|rest| rest.contains('.'))
        .unwrap_or(name)
        .parse()
        .ok()
}
