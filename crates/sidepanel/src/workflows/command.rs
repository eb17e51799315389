//! `/name` in the composer.

use std::sync::Arc;

use client::settings::WORKFLOWS;
use leptos::prelude::*;
use serde_json::{Value, json};
use workflow::{Workflow, replay::command_in};

use super::kept;
use crate::{
    chat::{
        entry::{Body, Starter, WorkflowRun},
        replay::Replay,
        state::Chat,
    },
    lending::offer::gather,
    link::Screen,
};

/// Every workflow that has a command.
pub async fn all(chat: Chat) -> Vec<Arc<Workflow>> {
    let (offer, _) = gather(chat.link).await;
    offer.workflows().cloned().collect()
}

/// Opens the workflow that a message names, if it names one.
pub async fn take_command(chat: Chat, message: &str) -> bool {
    let Some((command, rest)) = command_in(message) else {
        return false;
    };
    // A saved workflow must not wait for any station.
    let saved = WORKFLOWS
        .get()
        .await
        .into_iter()
        .find(|it| it.command() == command);
    let found = match saved {
        Some(saved) => Some(Arc::new(saved.0)),
        None => (all(chat).await.into_iter()).find(|it| it.command() == command),
    };
    // With no input to take them, further words make it a message for the agent.
    let found = found.filter(|workflow| rest.is_empty() || !workflow.inputs().is_empty());
    found.map(|workflow| open(chat, workflow, rest)).is_some()
}

/// Shows a workflow's card, and starts it if it has nothing to ask.
pub fn open(chat: Chat, workflow: Arc<Workflow>, first_input: &str) {
    let (workflow, as_saved) = match workflow.second_try().filter(|it| it.is_likely) {
        Some(found) => (Arc::new(found.mended), Some(workflow)),
        None => (workflow, None),
    };
    let first = workflow
        .inputs()
        .first()
        .filter(|_| !first_input.is_empty());
    let inputs = first.map_or(Value::Null, |it| json!({ &it.name: first_input }));
    let run = WorkflowRun {
        starter: Starter::User { as_saved },
        ..WorkflowRun::by_user(workflow, inputs.clone())
    };
    show(chat, run.clone());
    if run.workflow.inputs().is_empty() {
        let done = Vec::new();
        chat.replay(Replay { run, inputs, done });
    }
}

fn show(chat: Chat, run: WorkflowRun) {
    chat.entries.write().push(chat.entry(Body::Workflow(run)));
}

/// Shows the card of each run that the user picks in the history.
pub fn show_past_runs(chat: Chat) {
    let picked = chat.link.past_run;
    Effect::new(move || {
        if let Some(run) = picked.get() {
            picked.set(None);
            show(chat, kept::reopened(run));
            chat.link.screen.set(Screen::Chat);
        }
    });
}
