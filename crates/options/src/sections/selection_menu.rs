//! The switch for the right-click menu. Holding its permission is the setting.

use chrome::context_menus::{self, PERMISSION};
use leptos::prelude::*;

use crate::controls::{PermissionSwitch, Section};
use crate::feedback::Feedback;

mod words {
    ui::messages! {
        title = "Right-click menu", "右键菜单";
        label = "Show for selected text", "选中文字时显示";
        hint = "Adds Explain, Translate and Save to knowledge.", "添加“解释”“翻译”和“保存到知识库”。";
    }
}

#[component]
pub fn SelectionMenu() -> impl IntoView {
    let feedback = Feedback::default();
    // The worker adds the items when it sees the permission arrive.
    // They outlive it, and cannot be removed without it.
    view! {
        <Section id="right-click" title=words::title>
            <PermissionSwitch
                label=words::label
                hint=words::hint
                permission=PERMISSION
                feedback
                before_removal=context_menus::remove_all
            />
            {feedback.view()}
        </Section>
    }
}
