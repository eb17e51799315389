//! What is sent where.

use leptos::prelude::*;

use crate::controls::Section;

mod words {
    ui::messages! {
        title = "What is sent where", "数据去向";
        station = "To the active station", "发送到当前站点";
        station_gets = "Your messages and attachments, the current tab’s address and title, text that you select, whatever the agent reads in your tabs, and the names and descriptions of your workflows and lent plugins.",
            "你的消息和附件、当前标签页的地址和标题、你选中的文字、智能体在标签页中读取的内容，以及你的工作流和借出插件的名称与说明。";
        model = "From there to its model", "再由站点发送给模型";
        model_gets = "All of that. With the local station and a local model, none of it leaves this computer.",
            "以上全部内容。使用本地站点和本地模型时，这些内容不会离开本机。";
        browser = "Kept in this browser", "保存在此浏览器中";
        browser_keeps = "Sign-in tokens, settings, drafts and the activity log. Never your password. The extension collects no analytics.",
            "登录令牌、设置、草稿和操作记录。绝不保存密码。本扩展不收集任何统计数据。";
    }
}

#[component]
pub fn Privacy() -> impl IntoView {
    view! {
        <Section id="privacy" title=words::title>
            <dl class="options-facts">
                <dt>{words::station}</dt>
                <dd>{words::station_gets}</dd>
                <dt>{words::model}</dt>
                <dd>{words::model_gets}</dd>
                <dt>{words::browser}</dt>
                <dd>{words::browser_keeps}</dd>
            </dl>
        </Section>
    }
}
