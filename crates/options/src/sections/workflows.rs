//! The workflows that were saved in the side panel.

use client::settings::WORKFLOWS;
use leptos::prelude::*;
use workflow::saved::SavedWorkflow;

use crate::controls::{Confirm, Section};
use crate::feedback::Feedback;

mod words {
    ui::messages! {
        title = "Saved workflows", "已保存的工作流";
        about = "Type / in the side panel to replay one, with any station and no model.", "在侧边栏输入 / 即可重放，适用于任何站点，且无需模型。";
        none = "None yet. Choose “Save as workflow” under an answer that did something for you.", "还没有。在替你完成了操作的回答下方选择“保存为工作流”即可。";
        size(steps: usize, inputs: usize) = "Steps: {steps} · Inputs: {inputs}", "步骤：{steps} · 输入：{inputs}";
        export = "Export", "导出";
        delete = "Delete", "删除";
        delete_question = "Delete this workflow?", "要删除这个工作流吗？";
    }
}

#[component]
pub fn Workflows() -> impl IntoView {
    let saved = ui::setting::follow(WORKFLOWS);
    let feedback = Feedback::default();
    let row = move |saved: SavedWorkflow| {
        let command = saved.command();
        let (title, file_name) = (format!("/{command}"), format!("{command}.json"));
        let (steps, inputs) = (saved.0.steps().len(), saved.0.inputs().len());
        let about = saved.0.description().to_owned();
        let export = move |_| feedback.download(&file_name, serde_json::to_string_pretty(&saved.0));
        let delete = move || {
            let command = command.clone();
            feedback.attempt_locally(
                WORKFLOWS.update(move |list| list.retain(|other| other.command() != command)),
            );
        };
        view! {
            <li>
                <div>
                    <strong>{title}</strong>" "<span class="muted">{about}</span>
                    <p class="muted small">{move || words::size(steps, inputs)}</p>
                </div>
                <button type="button" class="button" on:click=export>{words::export}</button>
                <Confirm label=words::delete question=words::delete_question on_confirm=delete />
            </li>
        }
    };
    view! {
        <Section id="workflows" title=words::title about=words::about>
            <p class="muted" hidden=move || !saved.read().is_empty()>{words::none}</p>
            <ul class="options-list" hidden=move || saved.read().is_empty()>
                <For each=move || saved.get() key=SavedWorkflow::command children=row />
            </ul>
            {feedback.view()}
        </Section>
    }
}
