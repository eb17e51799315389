//! `/name` in the composer.

use std::sync::Arc;

use client::settings::WORKFLOWS;
use leptos::prelude::*;
use serde_json::Value;
use workflow::{Workflow, command_of, replay::command_in};

use crate::{
    chat::{
        entry::{Body, Starter, WorkflowRun},
        replay::Replay,
        state::Chat,
    },
    lending::offer::gather,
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
        None => (all(chat).await.into_iter()).find(|it| command_of(it.name()) == command),
    };
    // With no input to take them, further words make it a message for the agent.
    let found = found.filter(|workflow| rest.is_empty() || !workflow.inputs().is_empty());
    found.map(|workflow| open(chat, workflow, rest)).is_some()
}

/// Shows a workflow's card, and starts it if it has nothing to ask.
pub fn open(chat: Chat, workflow: Arc<Workflow>, first_input: &str) {
    let run = WorkflowRun::new(workflow, Starter::User(first_input.to_owned()));
    chat.entries
        .write()
        .push(chat.entry(Body::Workflow(run.clone())));
    if run.workflow.inputs().is_empty() {
        let inputs = Value::Null;
        chat.replay(Replay { run, inputs });
    }
}
