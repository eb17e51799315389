//! The sign-in form. The password lives in its field and in one request, and nowhere else.

use client::{ApiError, revocations::OWED, stations::Arrival};
use extension_state::address::{AddressError, BaseUrl};
use extension_state::{api_error::Denial, registry::Station};
use leptos::{ev, html, prelude::*, task::spawn_local};
use protocol::{Extra, LoginRequest, Password};

use crate::errors::{explain, explain_address};
use crate::{pair::Pair, poll::poll};

mod words {
    crate::messages! {
        email = "Email", "邮箱";
        password = "Password", "密码";
        sign_in = "Sign in", "登录";
        signing_in = "Signing in…", "正在登录…";
        incomplete = "Enter your email and your password.", "请输入邮箱和密码。";
        plain_http(host: &str) = "{host} uses plain HTTP, which is not encrypted. Anyone on the network between you could read your password and your conversations. Use its https:// address if it has one.",
            "{host} 使用未加密的 HTTP，网络上的其他人可能看到你的密码和对话。如果它有 https:// 地址，请改用该地址。";
        accept_plain = "Continue without encryption", "不加密，仍然继续";
        not_accepted = "Your password was not sent. Use an https:// address, or tick the box to send it unencrypted.",
            "密码尚未发送。请改用 https:// 地址，或勾选上方选项以未加密方式发送。";
        own_tools = "A Greenhouse 0.6 server runs some writing tools of its own, such as email and projects. They act on the server, and this extension cannot ask you first.",
            "Greenhouse 0.6 服务器自带一些会写入数据的工具，例如邮件和项目。它们在服务器上运行，本扩展无法事先征求你的同意。";
        unrevoked = "The station could not be told of your sign-out, so that sign-in is still valid there. It will be revoked when the station is back, except on a Greenhouse 0.6 server, which cannot do that.",
            "未能将退出登录告知站点，该登录在站点上仍然有效。站点恢复后会将其撤销；Greenhouse 0.6 服务器无法撤销。";
    }
}

pub use words::{own_tools as own_tools_notice, unrevoked as unrevoked_notice};

/// What a field holds. A secret is read so, when it is needed, and is kept in no signal.
pub fn value_of(field: NodeRef<html::Input>) -> String {
    let input = field.get_untracked();
    input.map(|input| input.value()).unwrap_or_default()
}

/// Whether a sign-in that has ended here is still to be revoked at `station`.
pub fn follow_unrevoked(station: BaseUrl) -> Memo<bool> {
    let owed = crate::setting::follow(OWED);
    Memo::new(move |_| (owed.read().iter()).any(|it| it.sign_in.base_url == station))
}

#[derive(Clone, PartialEq)]
enum Progress {
    Editing,
    Sending,
    BadAddress(AddressError),
    Incomplete,
    PlainHttpNotAccepted,
    Failed(ApiError),
}

impl Progress {
    fn problem(&self) -> Option<String> {
        match self {
            Self::Editing | Self::Sending => None,
            Self::BadAddress(error) => Some(explain_address(error)),
            Self::Incomplete => Some(words::incomplete().into()),
            Self::PlainHttpNotAccepted => Some(words::not_accepted().into()),
            Self::Failed(error) => Some(explain(error)),
        }
    }
}

/// Every way back in to a saved station, and why it is needed. Success shows as a change of the
/// registry.
#[component]
pub fn SignIn(station: Station) -> impl IntoView {
    let (base_url, ended) = (StoredValue::new(station.base_url), station.ended);
    let status = poll(move || {
        let base_url = base_url.get_value();
        async move { client::auth::status(&base_url).await }
    });
    let announces = move |extra| Some(status.get()?.ok()?.extras.contains(&extra));
    let reason = Memo::new(move |_| match status.get() {
        Some(Err(ApiError::Denied(denial))) => Some(denial),
        Some(Ok(_)) => ended.filter(|it| *it != Denial::TooNew),
        _ => ended,
    });
    let is_unrevoked = follow_unrevoked(base_url.get_value());
    let arrival = Arrival::Returning;
    view! {
        {move || reason.get().map(|it| view! { <p class="notice warning" role="alert">{explain(&ApiError::Denied(it))}</p> })}
        <Show when=move || is_unrevoked.get()><p class="notice warning" role="status">{words::unrevoked}</p></Show>
        <Show when=move || reason.get() != Some(Denial::TooNew)>
            <Show when=move || announces(Extra::Pairing) == Some(true) && base_url.read_value().is_loopback()>
                <Pair station=base_url.get_value() arrival />
            </Show>
            <SignInForm address=Signal::stored(Ok(base_url.get_value())) email=String::new() arrival />
        </Show>
        <Show when=move || announces(Extra::GatedWrites) == Some(false)>
            <p class="muted small">{words::own_tools}</p>
        </Show>
    }
}

/// Signs in at an address that may still be changing.
#[component]
pub fn SignInForm(
    address: Signal<Result<BaseUrl, AddressError>>,
    email: String,
    arrival: Arrival,
    /// Gets an address that was sent with no password, and returns true if that was enough.
    #[prop(optional)]
    without_password: Option<Callback<BaseUrl, bool>>,
    #[prop(optional)] on_signed_in: Option<Callback<()>>,
    /// Fields that come before the email.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let (email_field, password_field) =
        (NodeRef::<html::Input>::new(), NodeRef::<html::Input>::new());
    let progress = RwSignal::new(Progress::Editing);
    let sending = move || progress.get() == Progress::Sending;
    let exposed = Memo::new(move |_| address.get().ok().filter(BaseUrl::exposes_password));
    let accepted = RwSignal::new(None::<BaseUrl>);

    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        if progress.get_untracked() == Progress::Sending {
            return;
        }
        let base_url = match address.get_untracked() {
            Ok(base_url) => base_url,
            Err(error) => return progress.set(Progress::BadAddress(error)),
        };
        let (email, password) = (
            value_of(email_field).trim().to_owned(),
            value_of(password_field),
        );
        if password.is_empty() && without_password.is_some_and(|take| take.run(base_url.clone())) {
            return;
        }
        if email.is_empty() || password.is_empty() {
            return progress.set(Progress::Incomplete);
        }
        if base_url.exposes_password() && accepted.get_untracked().as_ref() != Some(&base_url) {
            return progress.set(Progress::PlainHttpNotAccepted);
        }
        let signed_in = client::stations::sign_in(
            base_url,
            LoginRequest {
                email,
                password: Password::new(password),
            },
            arrival,
        );
        progress.set(Progress::Sending);
        spawn_local(async move {
            let outcome = signed_in.await;
            if let (Ok(()), Some(on_signed_in)) = (&outcome, on_signed_in) {
                on_signed_in.try_run(());
            }
            progress.try_set(outcome.map_or_else(Progress::Failed, |()| Progress::Editing));
        });
    };

    let plain_http_warning = move |station: BaseUrl| {
        let host = station.authority().to_owned();
        accepted.set(None);
        view! {
            <div class="notice warning stack">
                <p role="alert">{move || words::plain_http(&host)}</p>
                <label class="row">
                    <input
                        type="checkbox"
                        on:change=move |event| accepted.set(event_target_checked(&event).then(|| station.clone()))
                    />
                    {words::accept_plain}
                </label>
            </div>
        }
    };

    view! {
        <form class="stack sign-in" novalidate on:submit=submit>
            {children.map(|children| children())}
            <label class="field">
                {words::email}
                <input type="email" name="email" autocomplete="username" spellcheck="false" value=email node_ref=email_field />
            </label>
            <label class="field">
                {words::password}
                <input type="password" name="password" autocomplete="current-password" node_ref=password_field />
            </label>
            {move || exposed.get().map(plain_http_warning)}
            {move || progress.read().problem().map(|problem| view! { <p class="notice error" role="alert">{problem}</p> })}
            // Not `disabled`, which would drop the keyboard's focus.
            <button type="submit" class="button primary" aria-disabled=move || sending().to_string()>
                {move || if sending() { words::signing_in() } else { words::sign_in() }}
            </button>
        </form>
    }
}
