//! The activity log: its view, export and clearing.

use actions::{Reason, Shortfall, Verdict};
use client::activity::{LOG, MAX_RECORDS, Record};
use leptos::prelude::*;
use serde_json::json;
use wasm_bindgen::JsValue;

use crate::controls::{Confirm, Section};
use crate::feedback::Feedback;

mod words {
    ui::messages! {
        title = "Activity log", "操作记录";
        about(limit: u32) = "The agent’s last {limit} actions. It holds no typed text or page content, and stays in this browser.",
            "智能体最近的 {limit} 次操作。不含输入的文字或网页内容，且只保存在此浏览器中。";
        empty = "Nothing yet.", "暂无记录。";
        list = "Actions, newest first", "操作列表，最新的在前";
        export = "Export log", "导出记录";
        clear = "Clear log", "清空记录";
        clear_question = "Clear the whole log?", "要清空全部记录吗？";
        harmless = "Needs no approval", "无需确认";
        auto_mode = "Allowed by Auto", "自动模式允许";
        trusted_site = "Allowed on a YOLO site", "YOLO 网站允许";
        granted = "Allowed earlier in the conversation", "本次对话中已授权";
        schedule = "You approved the step for a schedule", "你已为定时任务批准此步骤";
        approved_once = "You allowed it once", "你允许了一次";
        task_granted = "Allowed for the task", "本次任务中已授权";
        approved_for_task = "You allowed it for the task", "你允许在本次任务中执行";
        approved_for_conversation = "You allowed it for the conversation", "你允许在本次对话中执行";
        declined = "You declined", "你已拒绝";
        target_changed = "Not run: its target changed", "未执行：目标已变化";
        access_declined = "You declined access to the site", "你拒绝了访问该网站";
        unanswered = "Its card was not answered", "确认卡片未得到答复";
        not_run = "Not run", "未执行";
        failed = "Failed", "失败";
        stopped = "Stopped", "已停止";
        may_have_happened = "May have happened", "可能已执行";
    }
}

fn explain(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Allowed(Reason::Harmless) => words::harmless(),
        Verdict::Allowed(Reason::AutoMode) => words::auto_mode(),
        Verdict::Allowed(Reason::TrustedSite) => words::trusted_site(),
        Verdict::Allowed(Reason::ConversationGrant) => words::granted(),
        Verdict::Allowed(Reason::Schedule) => words::schedule(),
        Verdict::Allowed(Reason::ApprovedOnce) => words::approved_once(),
        Verdict::Allowed(Reason::ApprovedForConversation) => words::approved_for_conversation(),
        Verdict::Allowed(Reason::TaskGrant) => words::task_granted(),
        Verdict::Allowed(Reason::ApprovedForTask) => words::approved_for_task(),
        Verdict::Declined => words::declined(),
        Verdict::TargetChanged => words::target_changed(),
        Verdict::AccessDeclined => words::access_declined(),
        Verdict::Unanswered => words::unanswered(),
        Verdict::NotRun => words::not_run(),
    }
}

fn outcome(shortfall: Shortfall) -> impl IntoView {
    let words = match shortfall {
        Shortfall::Failed => words::failed(),
        Shortfall::Stopped => words::stopped(),
        Shortfall::MayHaveHappened => words::may_have_happened(),
    };
    view! { <strong>{words}</strong> " · " }
}

#[component]
pub fn Activity() -> impl IntoView {
    let log = ui::setting::follow(LOG);
    let feedback = Feedback::default();
    let export = move |_| {
        let file = json!({ "format": "greenhouse-bridge-activity", "version": 1, "records": log.get_untracked() });
        feedback.download(
            "greenhouse-bridge-activity.json",
            serde_json::to_string_pretty(&file),
        );
    };
    let clear = move || feedback.attempt_locally(LOG.update(Vec::clear));
    view! {
        <Section id="activity" title=words::title about=|| words::about(MAX_RECORDS)>
            <Show when=move || !log.read().is_empty() fallback=|| view! { <p class="muted">{words::empty}</p> }>
                // It scrolls, so the keyboard must be able to reach it.
                <ol class="options-list options-log" tabindex="0" aria-label=words::list>
                    {move || log.read().iter().rev().map(row).collect_view()}
                </ol>
                <div class="row">
                    <button type="button" class="button" on:click=export>{words::export}</button>
                    <Confirm label=words::clear question=words::clear_question on_confirm=clear />
                </div>
            </Show>
            {feedback.view()}
        </Section>
    }
}

fn row(Record { time, entry }: &Record) -> impl IntoView + use<> {
    let local = js_sys::Date::new(&time.into())
        .to_locale_string(ui::locale::get().tag(), &JsValue::UNDEFINED);
    view! {
        <li>
            <span><code>{entry.action.clone()}</code> " " {entry.host.as_ref().map(ToString::to_string)}</span>
            <span class="muted small">
                {entry.client.clone().map(|name| view! { <bdi>{name}</bdi> " · " })}
                {entry.shortfall.map(outcome)} {explain(entry.verdict)} " · " <time datetime=time.clone()>{String::from(local)}</time>
            </span>
        </li>
    }
}
