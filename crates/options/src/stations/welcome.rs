//! The first run: from no station to a first answer.

use leptos::prelude::*;

use crate::{feedback::Feedback, live::Stations};

mod words {
    ui::messages! {
        title = "Three steps to your first answer", "三步获得第一个回答";
        find = "Get a station.", "准备一个站点。";
        find_how = "Ask your team for its station’s address, or start one on this computer:",
            "向团队索取站点地址，或在本机启动一个站点：";
        sign_in = "Sign in below.", "在下方登录。";
        sign_in_how = "A station on this computer shows up by itself, and pairs with a code. Chrome asks once whether the extension may reach it.",
            "本机的站点会自动出现，用配对码即可登录。Chrome 会询问一次是否允许本扩展访问它。";
        ask = "Ask about a page.", "就网页提问。";
        ask_how = "Go to any page, click the Greenhouse Bridge icon in the toolbar, and type a question.",
            "打开任意网页，点击工具栏中的 Greenhouse Bridge 图标，然后输入问题。";
        ready = "You are signed in.", "登录成功。";
        open_panel = "Open the side panel", "打开侧边栏";
    }
}

#[component]
pub fn Welcome() -> impl IntoView {
    let stations = expect_context::<Stations>();
    let first_run = stations.get_untracked().stations.is_empty();
    let empty = Memo::new(move |_| stations.get().stations.is_empty());
    let ready = move || {
        first_run
            && stations
                .get()
                .active()
                .is_some_and(|active| active.auth.is_some())
    };
    let feedback = Feedback::default();
    view! {
        <Show when=move || empty.get()>
            <div class="options-welcome stack">
                <h3>{words::title}</h3>
                <ol>
                    <li><strong>{words::find}</strong> " " {words::find_how} " " <code>"bridge-station start"</code></li>
                    <li><strong>{words::sign_in}</strong> " " {words::sign_in_how}</li>
                    <li><strong>{words::ask}</strong> " " {words::ask_how}</li>
                </ol>
            </div>
        </Show>
        <Show when=ready>
            <div class="options-welcome stack">
                <p><strong>{words::ready}</strong> " " {words::ask_how}</p>
                <div>
                    <button type="button" class="button primary" on:click=move |_| feedback.attempt_locally(chrome::side_panel::open())>
                        {words::open_panel}
                    </button>
                </div>
                {feedback.view()}
            </div>
        </Show>
    }
}
