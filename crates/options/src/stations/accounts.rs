//! The owner's list of a station's accounts.

use client::{Api, ApiError, accounts::Account};
use leptos::{ev, html, prelude::*};
use protocol::{LoginRequest, Password};
use ui::{Glyph, Icon, value_of};

use crate::controls::{self, Confirm, autofocus, grouped, on_escape, refocus};
use crate::feedback::Feedback;

mod words {
    ui::messages! {
        title = "Accounts", "账号";
        owner = "Owner", "所有者";
        disabled = "Disabled", "已停用";
        tokens(month: &str, total: &str) = "Tokens: {month} this month, {total} in all", "Token 用量：本月 {month}，累计 {total}";
        disable = "Disable", "停用";
        enable = "Enable", "启用";
        delete = "Delete", "删除";
        delete_question = "Delete this account, with its conversations, notes and files? This cannot be undone.",
            "要删除此账号及其对话、笔记和文件吗？此操作无法撤销。";
        add = "Add an account", "添加账号";
        email = "Their email", "对方的邮箱";
        password = "Their first password", "对方的初始密码";
        incomplete = "Enter an email and a password.", "请输入邮箱和密码。";
        taken(email: &str) = "{email} has an account already.", "{email} 已有账号。";
        added(email: &str) = "{email} can sign in now. Give them this station’s address and the password.",
            "{email} 现在可以登录了。请把站点地址和密码告知对方。";
    }
}

#[derive(Clone, Copy)]
struct List {
    api: StoredValue<Api>,
    accounts: RwSignal<Vec<Account>>,
    feedback: Feedback,
}

impl List {
    /// Does `work`, and then shows the accounts as the station has them.
    fn after(self, work: impl AsyncFnOnce(&Api) -> Result<(), ApiError> + 'static) {
        let api = self.api.get_value();
        self.feedback.attempt_once(async move {
            let outcome = work(&api).await;
            self.accounts.try_set(api.accounts().await?);
            outcome
        });
    }
}

#[component]
pub fn Accounts(api: Api) -> impl IntoView {
    let list = List {
        api: StoredValue::new(api),
        accounts: RwSignal::default(),
        feedback: Feedback::default(),
    };
    let toggled = move |event: ev::Event| {
        if event_target::<web_sys::HtmlDetailsElement>(&event).open() {
            list.after(async |_| Ok(()));
        }
    };
    let (is_adding, opener) = (RwSignal::new(false), NodeRef::<html::Button>::new());
    let close = move || {
        is_adding.try_set(false);
        refocus(opener);
    };
    view! {
        <details class="options-part" on:toggle=toggled>
            <summary>{words::title}</summary>
            <div class="stack">
                <ul class="options-list" hidden=move || list.accounts.read().is_empty()>
                    <For each=move || list.accounts.get() key=|it| it.id.clone() children=move |it| row(list, it, opener) />
                </ul>
                {move || is_adding.get().then(|| addition(list, close))}
                <div hidden=is_adding>
                    <button type="button" class="button" node_ref=opener on:click=move |_| is_adding.set(true)>
                        <Icon glyph=Glyph::PLUS />
                        {words::add}
                    </button>
                </div>
                {list.feedback.view()}
            </div>
        </details>
    }
}

/// `next` gets the focus when the row goes.
fn row(list: List, first: Account, next: NodeRef<html::Button>) -> impl IntoView {
    let (email, is_owner) = (first.email.clone(), first.is_owner);
    let account = Memo::new(move |_| {
        let all = list.accounts.read();
        all.iter()
            .find(|it| it.id == first.id)
            .unwrap_or(&first)
            .clone()
    });
    let mark = move || match account.read().disabled {
        true => Some(words::disabled()),
        false => is_owner.then(words::owner),
    };
    let tokens = move || {
        let account = account.read();
        words::tokens(
            &grouped(account.month_tokens),
            &grouped(account.total_tokens),
        )
    };
    let turn = move |_| {
        let Account { id, disabled, .. } = account.get_untracked();
        list.after(async move |api| api.disable_account(&id, !disabled).await);
    };
    let delete = move || {
        let id = account.get_untracked().id;
        list.after(async move |api| api.delete_account(&id).await.map(|()| refocus(next)));
    };
    view! {
        <li>
            <div>
                {email} " " <span class="muted small">{mark}</span>
                <p class="muted small">{tokens}</p>
            </div>
            {(!is_owner).then(|| view! {
                <button type="button" class="button" on:click=turn>
                    {move || if account.read().disabled { words::enable() } else { words::disable() }}
                </button>
                <Confirm label=words::delete question=words::delete_question on_confirm=delete />
            })}
        </li>
    }
}

fn addition(list: List, close: impl Fn() + Copy + 'static) -> impl IntoView {
    let (email, password) = (autofocus(), NodeRef::new());
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let (email, password) = (value_of(email).trim().to_owned(), value_of(password));
        if email.is_empty() || password.is_empty() {
            return list.feedback.problem(words::incomplete());
        }
        let password = Password::new(password);
        let login = LoginRequest { email, password };
        list.after(async move |api| {
            match api.add_account(&login).await {
                Ok(()) => {
                    list.feedback.done(words::added(&login.email));
                    close();
                }
                Err(ApiError::Refused { status: 409, .. }) => {
                    list.feedback.problem(words::taken(&login.email));
                }
                Err(error) => return Err(error),
            }
            Ok(())
        });
    };
    view! {
        <form class="stack" novalidate on:submit=submit on:keydown=on_escape(close)>
            <div class="options-pair">
                <label class="field">{words::email} <input type="email" autocomplete="off" node_ref=email /></label>
                <label class="field">{words::password} <input type="password" autocomplete="new-password" node_ref=password /></label>
            </div>
            {controls::save_or_cancel(close)}
        </form>
    }
}
