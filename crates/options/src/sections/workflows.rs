//! The workflows that were saved in the side panel.

mod editor;
pub mod fields;
pub mod steps;
mod words;

use client::settings::WORKFLOWS;
use leptos::prelude::*;
use workflow::saved::SavedWorkflow;

use self::editor::Editor;
use crate::controls::{Confirm, Section};
use crate::feedback::Feedback;

#[component]
pub fn Workflows() -> impl IntoView {
    let saved = ui::setting::follow(WORKFLOWS);
    let feedback = Feedback::default();
    // The panel links to the editor as `?edit=COMMAND`.
    let query = window().location().search().unwrap_or_default();
    let linked = web_sys::UrlSearchParams::new_with_str(&query).ok();
    let editing = RwSignal::new(linked.and_then(|it| it.get("edit")));
    let is_found =
        Memo::new(move |_| (saved.read().iter()).any(|it| Some(it.command()) == *editing.read()));
    let editor = move || {
        let command = editing.get().filter(|_| is_found.get())?;
        let workflow = saved
            .get_untracked()
            .into_iter()
            .find(|it| it.command() == command)?
            .0;
        Some(view! { <Editor workflow on_close=move || editing.set(None) /> })
    };
    let row = move |saved: SavedWorkflow| {
        let command = saved.command();
        let (title, file_name) = (format!("/{command}"), format!("{command}.json"));
        let (steps, inputs) = (saved.0.steps().len(), saved.0.inputs().len());
        let about = saved.0.description().to_owned();
        let export = move |_| feedback.download(&file_name, serde_json::to_string_pretty(&saved.0));
        let own = command.clone();
        let edit = move |_| editing.set(Some(own.clone()));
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
                <button type="button" class="button" disabled=is_found on:click=edit>{words::edit}</button>
                <button type="button" class="button" on:click=export>{words::export}</button>
                <Confirm label=words::delete question=words::delete_question on_confirm=delete />
            </li>
        }
    };
    view! {
        <Section id="workflows" title=words::title about=words::about>
            <p class="muted" hidden=move || !saved.read().is_empty()>{words::none}</p>
            <ul class="options-list" hidden=move || saved.read().is_empty()>
                <For each=move || saved.get() key=|it| it.0.to_value().to_string() children=row />
            </ul>
            {editor}
            {feedback.view()}
        </Section>
    }
}
