//! The sign-in form. The password lives in its field and in one request, and nowhere else.

use client::ApiError;
use extension_state::address::{AddressError, BaseUrl};
use extension_state::registry::Station;
use leptos::{ev, html, prelude::*, task::spawn_local};
use protocol::{Extra, LoginRequest, Password};

use crate::errors::{explain, explain_address};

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
        own_tools = "A Greenhouse server runs some writing tools of its own, such as email and projects. They act on the server, and this extension cannot ask you first.",
            "Greenhouse 服务器自带一些会写入数据的工具，例如邮件和项目。它们在服务器上运行，本扩展无法事先征求你的同意。";
    }
}

pub use words::own_tools as own_tools_notice;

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

/// Signs in to a saved station. Success shows as a change of the registry.
#[component]
pub fn SignIn(station: Station, #[prop(optional)] email: String) -> impl IntoView {
    let address = Signal::stored(Ok(station.base_url.clone()));
    view! { <SignInForm address email known=Some(station.base_url) /> }
}

/// Signs in at an address that may still be changing.
#[component]
pub fn SignInForm(
    address: Signal<Result<BaseUrl, AddressError>>,
    /// An address that is not half typed, and so may be asked about its tools.
    known: Option<BaseUrl>,
    email: String,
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

    let gated = RwSignal::new(None::<BaseUrl>);
    spawn_local(async move {
        let Some(known) = known else { return };
        if client::auth::status(&known)
            .await
            .is_ok_and(|status| status.extras.contains(&Extra::GatedWrites))
        {
            gated.try_set(Some(known));
        }
    });

    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        if progress.get_untracked() == Progress::Sending {
            return;
        }
        let base_url = match address.get_untracked() {
            Ok(base_url) => base_url,
            Err(error) => return progress.set(Progress::BadAddress(error)),
        };
        let value = |field: NodeRef<html::Input>| {
            field
                .get_untracked()
                .map(|input| input.value())
                .unwrap_or_default()
        };
        let (email, password) = (value(email_field).trim().to_owned(), value(password_field));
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
            <Show when=move || gated.get().is_none_or(|gated| address.get() != Ok(gated))>
                <p class="muted small">{words::own_tools}</p>
            </Show>
        </form>
    }
}
