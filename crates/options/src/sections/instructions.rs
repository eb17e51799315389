//! The editor for standing instructions.

use actions::Host;
use client::settings::INSTRUCTIONS;
use extension_state::instructions::{
    self, Instruction, InstructionError, MAX_INSTRUCTIONS, MAX_TEXT_CHARS,
};
use leptos::{ev, html, prelude::*};
use ui::{Glyph, Icon};

use super::automation::site_from_typed;
use crate::controls::{self, Confirm, Section, autofocus, refocus};
use crate::feedback::Feedback;

mod words {
    ui::messages! {
        title = "Standing instructions", "长期指示";
        about = "What the agent should always know or do. They go with each message, so leave out passwords.",
            "希望智能体始终了解或遵守的事项。它们会随每条消息发送，请勿写入密码。";
        add = "Add an instruction", "添加指示";
        text = "Instruction", "指示内容";
        example = "Answer briefly. Use metric units.", "回答要简短。使用公制单位。";
        site = "Only on this site (optional)", "仅用于此网站（可选）";
        all_sites = "All sites", "所有网站";
        edit = "Edit", "编辑";
        delete = "Delete", "删除";
        delete_question = "Delete this instruction?", "要删除这条指示吗？";
        blank = "Write the instruction first.", "请先填写指示内容。";
        too_long(limit: usize) = "The instruction is over {limit} characters. Shorten it.", "指示超过了 {limit} 个字符，请缩短。";
        too_many(limit: usize) = "There are {limit} instructions already. Delete one first.", "已有 {limit} 条指示，请先删除一条。";
        not_a_site = "That is not a site’s name. Enter one like shop.example.com, or leave it empty for all sites.",
            "网站名称无效。请输入形如 shop.example.com 的名称，或留空以用于所有网站。";
    }
}

fn explain(error: InstructionError) -> String {
    match error {
        InstructionError::Blank => words::blank().into(),
        InstructionError::TooLong => words::too_long(MAX_TEXT_CHARS),
        InstructionError::TooMany => words::too_many(MAX_INSTRUCTIONS),
    }
}

pub fn scope(instruction: &Instruction) -> String {
    (instruction.site.as_ref()).map_or_else(|| words::all_sites().into(), Host::to_string)
}

#[component]
pub fn Instructions() -> impl IntoView {
    let (saved, feedback) = (ui::setting::follow(INSTRUCTIONS), Feedback::default());
    // A new one starts as the default, which no saved one equals.
    let editing = RwSignal::new(None::<Instruction>);
    let is_editing = move || editing.read().is_some();
    let opener = NodeRef::<html::Button>::new();
    let on_close = move || {
        editing.set(None);
        refocus(opener);
    };
    let row = move |instruction: Instruction| {
        let (text, it) = (instruction.text.clone(), StoredValue::new(instruction));
        let delete = move || {
            let deleted = it.get_value();
            feedback.attempt_locally(
                INSTRUCTIONS.update(move |list| list.retain(|other| *other != deleted)),
            );
        };
        view! {
            <li>
                <div><strong>{move || it.with_value(scope)}</strong><p class="muted truncate">{text}</p></div>
                <button type="button" class="button" disabled=is_editing on:click=move |_| editing.set(Some(it.get_value()))>{words::edit}</button>
                <Confirm label=words::delete question=words::delete_question on_confirm=delete />
            </li>
        }
    };
    view! {
        <Section id="instructions" title=words::title about=words::about>
            <ul class="options-list" hidden=move || saved.read().is_empty()>
                <For each=move || saved.get() key=Instruction::clone children=row />
            </ul>
            {move || editing.get().map(|original| view! { <Editor original on_close /> })}
            <div hidden=is_editing>
                <button type="button" class="button" node_ref=opener on:click=move |_| editing.set(Some(Instruction::default()))>
                    <Icon glyph=Glyph::PLUS />{words::add}
                </button>
            </div>
            {feedback.view()}
        </Section>
    }
}

#[component]
fn Editor(original: Instruction, on_close: impl Fn() + Copy + 'static) -> impl IntoView {
    let site = RwSignal::new(
        original
            .site
            .as_ref()
            .map(Host::to_string)
            .unwrap_or_default(),
    );
    let (text, feedback) = (RwSignal::new(original.text.clone()), Feedback::default());
    let entered = move || {
        let site = match site.read_untracked().trim() {
            "" => None,
            typed => Some(site_with_port(typed).ok_or(words::not_a_site())?),
        };
        Instruction::new(site, &text.read_untracked()).map_err(explain)
    };
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let (original, instruction) = match entered() {
            Ok(instruction) => (original.clone(), instruction),
            Err(problem) => return feedback.problem(problem),
        };
        feedback.attempt_locally(async move {
            let mut refusal = None;
            let change = |list: &mut _| {
                refusal = instructions::save(list, Some(&original), instruction).err()
            };
            let written = INSTRUCTIONS.update(change).await;
            written.map(|_| refusal.map_or_else(on_close, |it| feedback.problem(explain(it))))
        });
    };
    view! {
        <form class="card stack" on:submit=submit>
            <label class="field">{words::text} <textarea rows="4" placeholder=words::example node_ref=autofocus() bind:value=text></textarea></label>
            <label class="field">{words::site} <input type="text" inputmode="url" spellcheck="false" placeholder="shop.example.com" bind:value=site /></label>
            {feedback.view()}
            {controls::save_or_cancel(on_close)}
        </form>
    }
}

/// Two ports of one host, as on `localhost`, are often two applications.
fn site_with_port(typed: &str) -> Option<Host> {
    let name = site_from_typed(typed)?;
    let given = Host::of_url(typed).or_else(|| Host::of_url(&format!("http://{typed}")));
    let port = given
        .as_ref()
        .and_then(|it| it.as_str().strip_prefix(it.name()));
    format!("{name}{}", port.unwrap_or_default()).parse().ok()
}
