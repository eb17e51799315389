//! The editor for saved prompts.

use std::collections::BTreeSet;

use client::settings::PROMPTS;
use extension_state::prompts::{MAX_NAME_CHARS, MAX_TEXT_CHARS, PromptError, SavedPrompt};
use leptos::{ev, html, prelude::*};
use ui::{Glyph, Icon};

use crate::controls::{self, Confirm, Section, autofocus, refocus};
use crate::feedback::Feedback;

mod words {
    ui::messages! {
        title = "Saved prompts", "常用提示词";
        about = "Type / in the side panel to use one.", "在侧边栏输入 / 即可使用。";
        add = "Add a prompt", "添加提示词";
        name = "Prompt name", "提示词名称";
        text = "Prompt text", "提示词内容";
        edit = "Edit", "编辑";
        delete = "Delete", "删除";
        delete_question = "Delete this prompt?", "要删除这条提示词吗？";
        blank = "Give the prompt a name and a text.", "请填写提示词的名称和内容。";
        long_name(limit: usize) = "The name is over {limit} characters. Shorten it.", "名称超过了 {limit} 个字符，请缩短。";
        long_text(limit: usize) = "The text is over {limit} characters. Shorten it.", "内容超过了 {limit} 个字符，请缩短。";
        reserved = "A workflow or the panel itself has this command. Choose a different name.", "已有工作流或侧边栏自带的命令使用此名称，请换一个。";
        taken = "Another prompt has this name. Choose a different one.", "已有同名提示词，请换一个名称。";
    }
}

fn explain(error: PromptError) -> String {
    match error {
        PromptError::Blank => words::blank().into(),
        PromptError::NameTooLong => words::long_name(MAX_NAME_CHARS),
        PromptError::TextTooLong => words::long_text(MAX_TEXT_CHARS),
        PromptError::Reserved => words::reserved().into(),
        PromptError::NameTaken => words::taken().into(),
    }
}

#[derive(Clone, PartialEq)]
enum Editing {
    Nothing,
    New,
    Saved(SavedPrompt),
}

#[component]
pub fn Prompts() -> impl IntoView {
    let saved = ui::setting::follow(PROMPTS);
    let editing = RwSignal::new(Editing::Nothing);
    let opener = NodeRef::<html::Button>::new();
    let feedback = Feedback::default();
    let on_close = move || {
        editing.set(Editing::Nothing);
        refocus(opener);
    };
    let busy = move || editing.get() != Editing::Nothing;

    let row = move |prompt: SavedPrompt| {
        let SavedPrompt { name, text } = prompt.clone();
        let prompt = StoredValue::new(prompt);
        let delete = move || {
            let deleted = prompt.get_value();
            feedback.attempt_locally(
                PROMPTS.update(move |list| list.retain(|other| *other != deleted)),
            );
        };
        view! {
            <li>
                <div>
                    <strong>{format!("/{name}")}</strong>
                    <p class="muted truncate">{text}</p>
                </div>
                <button type="button" class="button" disabled=busy on:click=move |_| editing.set(Editing::Saved(prompt.get_value()))>
                    {words::edit}
                </button>
                <Confirm label=words::delete question=words::delete_question on_confirm=delete />
            </li>
        }
    };
    let editor = move || match editing.get() {
        Editing::Nothing => None,
        Editing::New => Some(view! { <Editor replacing=None on_close /> }),
        Editing::Saved(prompt) => Some(view! { <Editor replacing=Some(prompt) on_close /> }),
    };

    view! {
        <Section id="prompts" title=words::title about=words::about>
            <ul class="options-list" hidden=move || saved.read().is_empty()>
                <For each=move || BTreeSet::from_iter(saved.get()) key=SavedPrompt::clone children=row />
            </ul>
            {editor}
            <div hidden=busy>
                <button type="button" class="button" node_ref=opener on:click=move |_| editing.set(Editing::New)>
                    <Icon glyph=Glyph::PLUS />
                    {words::add}
                </button>
            </div>
            {feedback.view()}
        </Section>
    }
}

#[component]
fn Editor(replacing: Option<SavedPrompt>, on_close: impl Fn() + Copy + 'static) -> impl IntoView {
    let SavedPrompt { name, text } = replacing.clone().unwrap_or_default();
    let (name, text) = (RwSignal::new(name), RwSignal::new(text));
    let feedback = Feedback::default();
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let prompt = match SavedPrompt::new(&name.get_untracked(), &text.get_untracked()) {
            Ok(prompt) => prompt,
            Err(error) => return feedback.problem(explain(error)),
        };
        let replacing = replacing.clone();
        feedback.attempt_locally(async move {
            let saved = client::commands::save_prompt(replacing.as_ref(), prompt).await;
            saved.map(|saved| match saved {
                Ok(()) => on_close(),
                Err(error) => feedback.problem(explain(error)),
            })
        });
    };
    view! {
        <form class="card stack" on:submit=submit>
            <label class="field">{words::name} <input type="text" node_ref=autofocus() bind:value=name /></label>
            <label class="field">{words::text} <textarea rows="5" bind:value=text></textarea></label>
            {feedback.view()}
            {controls::save_or_cancel(on_close)}
        </form>
    }
}
