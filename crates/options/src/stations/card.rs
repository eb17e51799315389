//! One saved station: its name, health and account, and what can be done with it.

use client::stations;
use extension_state::registry::{MAX_NAME_CHARS, Station};
use leptos::{ev, html, prelude::*};
use protocol::User;
use ui::sign_in::SignIn;

use super::health::Health;
use crate::controls::{self, Confirm, autofocus, on_escape, refocus};
use crate::{feedback::Feedback, live::Stations};

mod words {
    ui::messages! {
        active = "Active", "当前站点";
        switch = "Switch to this station", "切换到此站点";
        signed_in = "Signed in", "已登录";
        signed_in_as(account: &str) = "Signed in as {account}", "已登录：{account}";
        signed_out = "Signed out", "未登录";
        sign_in = "Sign in", "登录";
        sign_out = "Sign out", "退出登录";
        rename = "Rename", "重命名";
        name = "Station name", "站点名称";
        remove = "Remove", "移除";
        remove_question = "Remove this station? Its conversations stay on the station.",
            "要移除此站点吗？对话仍会保留在站点上。";
    }
}

#[component]
pub fn StationCard(
    initial: Station,
    /// The email that the page's address gave for this station.
    invited: Option<String>,
) -> impl IntoView {
    let saved = expect_context::<Stations>();
    let base_url = initial.base_url.clone();
    let id = StoredValue::new(initial.id.clone());
    // A station that was just removed is shown as it was until its card goes.
    let station = Memo::new(move |last: Option<&Station>| {
        saved
            .get()
            .station(&initial.id)
            .or(last)
            .unwrap_or(&initial)
            .clone()
    });
    let name = Signal::derive(move || station.read().name.clone());
    let active = Memo::new(move |_| saved.get().active_id == id.try_get_value());
    let signed_in = Memo::new(move |_| station.read().auth.is_some());
    let wants_form = RwSignal::new(invited.is_some());
    let shows_form = Memo::new(move |_| !signed_in.get() && (active.get() || wants_form.get()));
    // Kept past a sign-out, so that signing back in needs only the password.
    let email = StoredValue::new(invited.unwrap_or_default());
    Effect::new(move || {
        if let Some(auth) = &station.read().auth {
            email.set_value(auth.user.email.clone());
        }
    });
    let renaming = RwSignal::new(false);
    let (heading, rename_button) = (NodeRef::<html::H3>::new(), NodeRef::<html::Button>::new());
    let feedback = Feedback::default();

    // Each of these buttons goes away once it has worked, so the focus moves to the card's top.
    let switch = move |_| {
        feedback.attempt(stations::activate(id.get_value()));
        refocus(heading);
    };
    let sign_out = move |_| {
        feedback.attempt(stations::sign_out(id.get_value()));
        refocus(heading);
    };
    let show_form = move |_| {
        wants_form.set(true);
        refocus(heading);
    };
    let renamed = move |name: Option<String>| {
        if let Some(name) = name {
            feedback.attempt(stations::rename(id.get_value(), name));
        }
        renaming.set(false);
        refocus(rename_button);
    };

    view! {
        <article class="card stack options-station" class:active=active aria-label=name>
            <div>
                <div class="row options-spread">
                    <h3 tabindex="-1" node_ref=heading>{name}</h3>
                    <Show when=move || active.get()><span class="options-badge">{words::active}</span></Show>
                </div>
                <p class="muted small">{base_url.to_string()}</p>
            </div>
            <Show when=move || renaming.get()>
                <Rename name=name.get_untracked() on_close=renamed />
            </Show>
            <Health base_url signed_in feedback />
            <p>{move || station.read().auth.as_ref().map_or_else(|| words::signed_out().into(), |auth| account(&auth.user))}</p>
            <Show when=move || shows_form.get()>
                <SignIn station=station.get_untracked() email=email.get_value() />
            </Show>
            <div class="row">
                <Show when=move || !active.get()>
                    <button type="button" class="button" on:click=switch>{words::switch}</button>
                </Show>
                <Show when=move || signed_in.get()>
                    <button type="button" class="button" on:click=sign_out>{words::sign_out}</button>
                </Show>
                <Show when=move || !signed_in.get() && !shows_form.get()>
                    <button type="button" class="button" on:click=show_form>{words::sign_in}</button>
                </Show>
                <button type="button" class="button" node_ref=rename_button on:click=move |_| renaming.set(true)>
                    {words::rename}
                </button>
                <Confirm
                    label=words::remove
                    question=words::remove_question
                    on_confirm=move || feedback.attempt(stations::remove(id.get_value()))
                />
            </div>
            {feedback.view()}
        </article>
    }
}

fn account(user: &User) -> String {
    match (user.nickname.as_str(), user.email.as_str()) {
        ("", "") => words::signed_in().into(),
        ("", only) | (only, "") => words::signed_in_as(only),
        (nickname, email) => words::signed_in_as(&format!("{nickname} ({email})")),
    }
}

#[component]
fn Rename(
    name: String,
    /// Gets the new name, or `None` if the user cancelled.
    on_close: impl Fn(Option<String>) + Copy + 'static,
) -> impl IntoView {
    let typed = RwSignal::new(name);
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        on_close(Some(typed.get_untracked()));
    };
    view! {
        <form class="row options-entry" on:submit=submit on:keydown=on_escape(move || on_close(None))>
            <input type="text" aria-label=words::name maxlength=MAX_NAME_CHARS node_ref=autofocus() bind:value=typed />
            <div class="row">
                <button type="submit" class="button primary">{controls::words::save}</button>
                <button type="button" class="button" on:click=move |_| on_close(None)>{controls::words::cancel}</button>
            </div>
        </form>
    }
}
