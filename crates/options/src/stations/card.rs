//! One saved station: its name, health and account, and what can be done with it.

use client::stations::{self, Arrival};
use client::{Api, ApiError};
use extension_state::api_error::Denial;
use extension_state::registry::{MAX_NAME_CHARS, Station};
use leptos::{ev, html, prelude::*, task::spawn_local};
use protocol::{Extra, User};
use serde::de::IgnoredAny;
use ui::errors::{explain, explain_address};
use ui::sign_in::{SignInForm, follow_unrevoked, unrevoked_notice};
use ui::{Glyph, Icon, pair::Pair};

use super::{accounts::Accounts, health::Health, model::Model, password::ChangePassword};
use crate::controls::{self, Confirm, Words, autofocus, on_escape, refocus};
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
        edit_address = "Edit address", "修改地址";
        new_address = "New address", "新地址";
        moving_signs_out = "A sign-in never goes to another address, so you will sign in again.",
            "登录信息不会发往其他地址，因此修改后需重新登录。";
        moving_unreached = "The station cannot be reached at its present address, so your sign-in stays valid there until it expires.",
            "目前无法通过原地址连接到站点，你的登录在过期前仍会在站点上有效。";
        address_taken(name: &str) = "That is the address of {name}, which is already saved.",
            "这是已保存的站点 {name} 的地址。";
        remove = "Remove", "移除";
        remove_question = "Remove this station? Its conversations stay on the station.",
            "要移除此站点吗？对话仍会保留在站点上。";
        remove_unreached = "Remove this station? It cannot be reached, so your sign-in stays valid there until it expires.",
            "要移除此站点吗？目前无法连接到它，你的登录在过期前仍会在站点上有效。";
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Editing {
    Name,
    Address,
}

#[component]
pub fn StationCard(
    initial: Station,
    /// The email that the page's address gave for this station.
    invited: Option<String>,
) -> impl IntoView {
    let saved = expect_context::<Stations>();
    let base_url = StoredValue::new(initial.base_url.clone());
    let id = StoredValue::new(initial.id.clone());
    let api = move || Api::new(id.get_value());
    // A station that was just removed is shown as it was until its card goes.
    let station = Memo::new(move |last: Option<&Station>| {
        saved
            .get()
            .station(&initial.id)
            .or(last)
            .unwrap_or(&initial)
            .clone()
    });
    let health = Health::follow(base_url.get_value());
    let name = Signal::derive(move || station.read().name.clone());
    let active = Memo::new(move |_| saved.get().active_id == id.try_get_value());
    let signed_in = Memo::new(move |_| station.read().auth.is_some());
    let is_owner = Memo::new(move |_| {
        (station.read().auth.as_ref()).is_some_and(|auth| auth.user.role == "super")
    });
    let wants_form = RwSignal::new(invited.is_some());
    let may_sign_in = move || !signed_in.get() && !health.is_too_new();
    let shows_form = Memo::new(move |_| may_sign_in() && (active.get() || wants_form.get()));
    let pairs = move || health.announces(Extra::Pairing) && base_url.read_value().is_loopback();
    let is_unrevoked = follow_unrevoked(base_url.get_value());
    // Kept past a sign-out, so that signing back in needs only the password.
    let email = StoredValue::new(invited.unwrap_or_default());
    Effect::new(move || {
        if let Some(auth) = &station.read().auth {
            email.set_value(auth.user.email.clone());
        }
    });
    // Only a request shows that the station has ended a sign-in, as it does for a changed password.
    Effect::new(move || {
        if health.is_up() && health.announces(Extra::Accounts) && signed_in.get_untracked() {
            let api = api();
            spawn_local(async move { _ = api.get::<IgnoredAny>("/api/auth/me").await });
        }
    });
    let editing = RwSignal::new(None);
    let heading = NodeRef::<html::H3>::new();
    let (rename_button, address_button) = (
        NodeRef::<html::Button>::new(),
        NodeRef::<html::Button>::new(),
    );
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
    let close = move |opener| {
        editing.try_set(None);
        refocus(opener);
    };
    let rename = move |name| {
        let renamed = stations::rename(id.get_value(), name);
        feedback.attempt(async move { renamed.await.map(|()| close(rename_button)) });
    };
    let relocate = move |typed: String| {
        let address = match stations::parse_address(&typed) {
            Ok(address) => address,
            Err(error) => return feedback.problem(explain_address(&error)),
        };
        match saved.get_untracked().at(&address) {
            Some(same) if same.id == id.get_value() => close(address_button),
            Some(other) => feedback.problem(words::address_taken(&other.name)),
            None => feedback.attempt(stations::move_to(id.get_value(), address)),
        }
    };
    let stays_valid = move || (signed_in.get() || is_unrevoked.get()) && !health.is_up();
    let editor = move || {
        let (label, text, opener): (Words, _, _) = match editing.get()? {
            Editing::Name => (words::name, name.get_untracked(), rename_button),
            Editing::Address => (
                words::new_address,
                base_url.get_value().to_string(),
                address_button,
            ),
        };
        let is_name = editing.get() == Some(Editing::Name);
        let on_save = move |text| {
            if is_name {
                rename(text)
            } else {
                relocate(text)
            }
        };
        let on_cancel = move || {
            feedback.clear();
            close(opener);
        };
        Some(view! {
            <Entry label text max=is_name.then_some(MAX_NAME_CHARS) on_save on_cancel />
            <p class="muted small" hidden=move || is_name || !signed_in.get()>{words::moving_signs_out}</p>
            <p class="muted small" hidden=move || is_name || !stays_valid()>{words::moving_unreached}</p>
        })
    };
    let reason = move || {
        // Whether it is too new, the check of its health says anew.
        let reason = station.read().ended.filter(|it| *it != Denial::TooNew)?;
        Some(
            view! { <p class="notice warning" role="alert">{explain(&ApiError::Denied(reason))}</p> },
        )
    };
    let remove_question = move || match stays_valid() {
        true => words::remove_unreached(),
        false => words::remove_question(),
    };

    view! {
        <article class="card stack options-station" class:active=active aria-label=name>
            <div>
                <div class="row options-spread">
                    <h3 tabindex="-1" node_ref=heading>{name}</h3>
                    <Show when=move || active.get()><span class="options-badge">{words::active}</span></Show>
                </div>
                <div class="options-address">
                    <p class="muted small">{base_url.get_value().to_string()}</p>
                    <button
                        type="button"
                        class="icon-button"
                        aria-label=words::edit_address
                        title=words::edit_address
                        node_ref=address_button
                        on:click=move |_| editing.set(Some(Editing::Address))
                    >
                        <Icon glyph=Glyph::EDIT />
                    </button>
                </div>
            </div>
            {editor}
            {health.view(feedback)}
            <div class="row">
                <p>{move || station.read().auth.as_ref().map_or_else(|| words::signed_out().into(), |auth| account(&auth.user))}</p>
                <Show when=move || signed_in.get() && health.announces(Extra::Accounts)>
                    <ChangePassword api=api() email=email may_have_none=Signal::derive(move || is_owner.get() && pairs()) />
                </Show>
            </div>
            {reason}
            <Show when=move || is_unrevoked.get()><p class="notice warning" role="status">{unrevoked_notice}</p></Show>
            <Show when=move || shows_form.get()>
                <Show when=pairs><Pair station=base_url.get_value() arrival=Arrival::Returning /></Show>
                <SignInForm address=Signal::stored(Ok(base_url.get_value())) email=email.get_value() arrival=Arrival::Returning />
            </Show>
            <Show when=move || is_owner.get() && health.announces(Extra::ModelSetup)>
                <Model api=api() is_up=Memo::new(move |_| health.is_up()) />
            </Show>
            <Show when=move || is_owner.get() && health.announces(Extra::Accounts)>
                <Accounts api=api() />
            </Show>
            <div class="row">
                <Show when=move || !active.get()>
                    <button type="button" class="button" on:click=switch>{words::switch}</button>
                </Show>
                <Show when=move || signed_in.get()>
                    <button type="button" class="button" on:click=sign_out>{words::sign_out}</button>
                </Show>
                <Show when=move || may_sign_in() && !shows_form.get()>
                    <button type="button" class="button" on:click=show_form>{words::sign_in}</button>
                </Show>
                <button type="button" class="button" node_ref=rename_button on:click=move |_| editing.set(Some(Editing::Name))>
                    {words::rename}
                </button>
                <Confirm
                    label=words::remove
                    question=remove_question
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

/// One field to change, which stays until its owner takes it away.
#[component]
fn Entry(
    label: Words,
    text: String,
    max: Option<usize>,
    on_save: impl Fn(String) + 'static,
    on_cancel: impl Fn() + Copy + 'static,
) -> impl IntoView {
    let typed = RwSignal::new(text);
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        on_save(typed.get_untracked());
    };
    view! {
        <form class="row options-entry" on:submit=submit on:keydown=on_escape(on_cancel)>
            <input type="text" spellcheck="false" aria-label=label maxlength=max node_ref=autofocus() bind:value=typed />
            {controls::save_or_cancel(on_cancel)}
        </form>
    }
}
