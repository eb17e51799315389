//! The switch for the right-click menu. Holding its permission is the setting.

use chrome::context_menus::{self, PERMISSION};
use chrome::permissions::{self, Permissions};
use leptos::prelude::*;

use crate::controls::{Section, Switch};
use crate::{feedback::Feedback, live::Granted};

mod words {
    ui::messages! {
        title = "Right-click menu", "右键菜单";
        label = "Show for selected text", "选中文字时显示";
        hint = "Adds Explain, Translate and Save to knowledge.", "添加“解释”“翻译”和“保存到知识库”。";
    }
}

#[component]
pub fn SelectionMenu() -> impl IntoView {
    let Granted(granted) = expect_context();
    let feedback = Feedback::default();
    // The worker adds the items when it sees the permission arrive.
    let turn = |on: bool| {
        let asked = on.then(|| permissions::request(&Permissions::named(PERMISSION)));
        async {
            if let Some(answer) = asked {
                return answer.await.map(drop);
            }
            // Items outlive the permission, and cannot be removed without it.
            context_menus::remove_all().await?;
            permissions::remove(&Permissions::named(PERMISSION))
                .await
                .map(drop)
        }
    };
    view! {
        <Section id="right-click" title=words::title>
            <Switch
                label=words::label
                hint=words::hint
                on=Signal::derive(move || granted.read().permissions.iter().any(|name| name == PERMISSION))
                feedback
                turn
                is_on=async || permissions::contains(&Permissions::named(PERMISSION)).await == Ok(true)
            />
            {feedback.view()}
        </Section>
    }
}
