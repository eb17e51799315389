//! What a card asks about a workflow that an early release saved without saying all that it meant.

use std::sync::Arc;

use client::settings::WORKFLOWS;
use leptos::prelude::*;
use serde_json::Value;
use session::ToolError;
use workflow::{Workflow, saved};

use crate::{
    chat::{
        entry::{Body, Starter, WorkflowRun},
        replay::Replay,
        state::Chat,
    },
    note::Note,
    words,
};

/// Puts another run's card in the place of this one's.
fn replace(chat: Chat, old: &WorkflowRun, new: WorkflowRun) {
    let entry = chat.entry(Body::Workflow(new));
    let is_old = |body: &Body| matches!(body, Body::Workflow(it) if it.progress == old.progress);
    chat.entries.update(|entries| {
        if let Some(place) = entries.iter_mut().find(|it| is_old(&it.body)) {
            *place = entry;
        }
    });
}

/// Saves `new` in the place of `old`, unless that has been changed meanwhile. A plugin's workflow is
/// not changed, but hidden by the saved one.
pub async fn store(old: &Workflow, new: Workflow) -> Result<(), String> {
    let mut is_stored = false;
    let written = WORKFLOWS.update(|list| {
        let is_as_run =
            |it: &Workflow| it == old || it.second_try().is_some_and(|it| it.mended == *old);
        let is_changed = (list.iter()).any(|it| it.command() == old.command() && !is_as_run(&it.0));
        is_stored = !is_changed && saved::put(list, Some(&old.command()), new).is_ok();
    });
    (written.await).map_err(|fault| ui::errors::explain(&client::browser_fault(fault)))?;
    is_stored
        .then_some(())
        .ok_or(words::changed_meanwhile().into())
}

fn store_later(chat: Chat, old: Arc<Workflow>, new: Workflow) {
    chat.tasks.spawn(async move {
        if let Err(cause) = store(&old, new).await {
            chat.note.set(Some(Note::Error(cause)));
        }
    });
}

/// The answers to a step that stopped because it says too little. Each goes on with the run.
pub fn choices(chat: Chat, run: &WorkflowRun, error: &ToolError) -> AnyView {
    let done = run.progress.read_untracked().results.clone();
    let (workflow, at) = (&run.workflow, done.len());
    let answers = match error {
        ToolError::Ticked(_) => vec![
            (words::keep_ticked(), workflow.with_checked(at, true)),
            (words::untick(), workflow.with_checked(at, false)),
        ],
        ToolError::RowUnknown(_, row) => vec![(
            words::use_this_row(),
            workflow.with_row(at, row, &run.inputs.read_untracked()),
        )],
        _ => Vec::new(),
    };
    let button = |(label, amended): (&'static str, Option<Workflow>)| {
        let (run, done, amended) = (run.clone(), done.clone(), amended?);
        let choose = move |_| {
            store_later(chat, run.workflow.clone(), amended.clone());
            let inputs = run.inputs.get_untracked();
            let new = WorkflowRun::by_user(amended.clone().into(), inputs.clone());
            replace(chat, &run, new.clone());
            chat.replay(Replay {
                run: new,
                inputs,
                done: done.clone(),
            });
        };
        Some(
            view! { <button class="button" disabled=move || chat.is_running() on:click=choose>{label}</button> },
        )
    };
    answers.into_iter().map(button).collect_view().into_any()
}

/// For a workflow that enters one value twice.
pub fn second_try(chat: Chat, run: &WorkflowRun) -> Option<AnyView> {
    let Starter::User { as_saved } = &run.starter else {
        return None;
    };
    let saved = as_saved.clone().unwrap_or_else(|| run.workflow.clone());
    let (found, is_left_out) = (saved.second_try()?, as_saved.is_some());
    let (text, label) = match is_left_out {
        true => (
            words::first_try_left_out(&found.label),
            words::run_as_saved(),
        ),
        false => (words::enters_twice(&found.label), words::keep_last_try()),
    };
    let run = run.clone();
    let switch = move |_| {
        let other = match is_left_out {
            true => saved.clone(),
            false => {
                store_later(chat, saved.clone(), found.mended.clone());
                found.mended.clone().into()
            }
        };
        replace(chat, &run, WorkflowRun::by_user(other, Value::Null));
    };
    Some(
        view! {
            <div class="notice stack small">
                <p>{text}</p>
                <div><button class="button small" on:click=switch>{label}</button></div>
            </div>
        }
        .into_any(),
    )
}
