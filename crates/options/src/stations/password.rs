//! Changing one's own password. It lives in its field and in one request.

use client::{Api, ApiError};
use leptos::{ev, html, prelude::*};
use protocol::Password;
use ui::value_of;

use crate::controls::{self, autofocus, on_escape, refocus};
use crate::feedback::Feedback;

mod words {
    ui::messages! {
        change = "Change password", "修改密码";
        current = "Current password", "当前密码";
        new = "New password", "新密码";
        again = "New password again", "再次输入新密码";
        never_had_one = "If you paired with a code and never had a password, set one in a terminal:",
            "如果你是通过配对码登录、从未设置过密码，请在终端中设置：";
        incomplete = "Enter your current password and a new one.", "请输入当前密码和新密码。";
        differ = "The two new passwords differ.", "两次输入的新密码不一致。";
        wrong = "The current password is wrong.", "当前密码不正确。";
        changed = "Your password is changed, and your other browsers are signed out.",
            "密码已修改，你在其他浏览器中的登录已退出。";
    }
}

#[component]
pub fn ChangePassword(
    api: Api,
    email: StoredValue<String>,
    /// Pairing makes an account whose password nobody knows.
    may_have_none: Signal<bool>,
) -> impl IntoView {
    let (api, is_open) = (StoredValue::new(api), RwSignal::new(false));
    let opener = NodeRef::<html::Button>::new();
    let feedback = Feedback::default();
    let close = move || {
        is_open.try_set(false);
        feedback.clear();
        refocus(opener);
    };
    let form = move || {
        let (current, new, again) = (autofocus(), NodeRef::new(), NodeRef::new());
        let submit = move |event: ev::SubmitEvent| {
            event.prevent_default();
            let [current, new, again] = [current, new, again].map(value_of);
            if current.is_empty() || new.is_empty() {
                return feedback.problem(words::incomplete());
            }
            if new != again {
                return feedback.problem(words::differ());
            }
            let api = api.get_value();
            feedback.attempt_once(async move {
                let changed = api.change_password(Password::new(current), Password::new(new));
                match changed.await {
                    Ok(()) => {
                        close();
                        feedback.done(words::changed());
                    }
                    Err(ApiError::Refused { status: 403, .. }) => feedback.problem(words::wrong()),
                    Err(error) => return Err(error),
                }
                Ok(())
            });
        };
        view! {
            <form class="stack options-part" on:submit=submit on:keydown=on_escape(close)>
                <label class="field">{words::current} <input type="password" autocomplete="current-password" node_ref=current /></label>
                <div class="options-pair">
                    <label class="field">{words::new} <input type="password" autocomplete="new-password" node_ref=new /></label>
                    <label class="field">{words::again} <input type="password" autocomplete="new-password" node_ref=again /></label>
                </div>
                <p class="muted small" hidden=move || !may_have_none.get()>
                    {words::never_had_one} " " <code>{format!("bridge-station user passwd {} --password-stdin", email.get_value())}</code>
                </p>
                {controls::save_or_cancel(close)}
            </form>
        }
    };
    let open = move |_| {
        feedback.clear();
        is_open.set(true);
    };
    view! {
        <button type="button" class="button small" hidden=is_open node_ref=opener on:click=open>{words::change}</button>
        {move || is_open.get().then(form)}
        <div class="options-outcome">{feedback.view()}</div>
    }
}
