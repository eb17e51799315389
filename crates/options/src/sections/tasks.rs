//! How the agent's tasks share the browser with the user.

use chrome::tab_groups::PERMISSION;
use client::settings::PAUSE_ON_TOUCH;
use leptos::prelude::*;

use crate::controls::{PermissionSwitch, Section, Switch};
use crate::feedback::Feedback;

mod words {
    ui::messages! {
        title = "Tasks", "任务";
        group = "Group the agent’s tabs", "将智能体的标签页分组";
        group_hint = "The tabs that a task opens go into a group with its name.", "任务打开的标签页会归入以任务命名的分组。";
        pause = "Pause when I use its tab", "我操作其标签页时暂停";
        pause_hint = "After you click or type there, the agent changes nothing until you hand the tab back.", "你在该标签页点击或输入后，智能体在你交还之前不会做任何改动。";
    }
}

#[component]
pub fn Tasks() -> impl IntoView {
    let feedback = Feedback::default();
    view! {
        <Section id="tasks" title=words::title>
            <PermissionSwitch
                label=words::group
                hint=words::group_hint
                permission=PERMISSION
                feedback
                before_removal=async || Ok(())
            />
            <Switch
                label=words::pause
                hint=words::pause_hint
                on=ui::setting::follow(PAUSE_ON_TOUCH)
                feedback
                turn=async |on| PAUSE_ON_TOUCH.set(&on).await
                is_on=async || PAUSE_ON_TOUCH.get().await
            />
            {feedback.view()}
        </Section>
    }
}
