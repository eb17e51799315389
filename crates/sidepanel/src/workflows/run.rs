//! Drives a run. Each step passes the gate as it would if the model had asked for it.

use std::sync::Arc;

use actions::TabId;
use bridge::{
    lending::Offer,
    workflows::{recording::workflow_output, replay},
};
use leptos::prelude::*;
use serde_json::Value;
use workflow::{Call, Report, StartError, State, Workflow};

use super::{Setback, locate};
use crate::{
    chat::{Body, Chat},
    lending,
};

/// One run, as its card shows it.
#[derive(Clone)]
pub struct Run {
    pub(super) workflow: Arc<Workflow>,
    pub(super) starter: Starter,
    pub(super) progress: ArcRwSignal<Progress>,
}

#[derive(Clone)]
pub(super) enum Starter {
    Agent,
    /// With the text that followed the command.
    User(String),
}

#[derive(Default)]
pub(super) struct Progress {
    /// That of each step that is done.
    pub results: Vec<String>,
    pub stage: Stage,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Stage {
    #[default]
    Ready,
    Refused(StartError),
    Running,
    Finished,
    Stopped,
    Failed {
        setback: Setback,
        /// What the agent would be told, while the user can still hand the run over.
        hand_over: Option<String>,
    },
}

/// A run that the user starts. No model takes part.
pub struct Replay {
    pub(super) run: Run,
    pub(super) inputs: Value,
}

impl Replay {
    /// True if every step was done.
    pub async fn play(self, chat: Chat) -> bool {
        let Self { run, inputs } = self;
        let _running = run.begin();
        let offer = if run.workflow.resolve(actions::is_builtin).is_ok() {
            Arc::default()
        } else {
            chat.lending.renew(chat.link).await
        };
        let tab = chat.attachments.front.refresh_tab().await.map(|tab| tab.id);
        let typed = inputs.as_object().into_iter().flatten();
        let typed: Vec<_> = typed.filter_map(|(_, value)| value.as_str()).collect();
        chat.agent.get_value().begin_turn(tab, &typed.join("\n"));
        let report = run.drive(chat, &offer, &inputs).await;
        report.is_ok_and(|report| report.failure.is_none())
    }
}

/// Runs a workflow that the model called as a tool. Its card goes above the answer.
pub async fn run_for_agent(
    chat: Chat,
    offer: &Offer,
    workflow: &Arc<Workflow>,
    inputs: &Value,
) -> Result<Value, String> {
    let run = Run::new(workflow.clone(), Starter::Agent);
    let entry = chat.entry(Body::Workflow(run.clone()));
    chat.entries.update(|entries| {
        let answer = entries
            .iter()
            .rposition(|it| matches!(it.body, Body::Answer(_)));
        entries.insert(answer.unwrap_or(entries.len()), entry);
    });
    let _running = run.begin();
    let report = run.drive(chat, offer, inputs).await;
    workflow_output(&report.map_err(|error| error.to_string())?)
}

/// Marks a run as stopped if it is dropped before its end.
struct Running(ArcRwSignal<Progress>);

impl Drop for Running {
    fn drop(&mut self) {
        let mut progress = self.0.write();
        if progress.stage == Stage::Running {
            progress.stage = Stage::Stopped;
        }
    }
}

impl Run {
    pub(super) fn new(workflow: Arc<Workflow>, starter: Starter) -> Self {
        Self {
            workflow,
            starter,
            progress: ArcRwSignal::default(),
        }
    }

    fn begin(&self) -> Running {
        self.progress.write().stage = Stage::Running;
        Running(self.progress.clone())
    }

    async fn drive(&self, chat: Chat, offer: &Offer, inputs: &Value) -> Result<Report, StartError> {
        let mut state = (self.workflow.start(inputs, |name| offer.provides(name)))
            .inspect_err(|error| self.progress.write().stage = Stage::Refused(error.clone()))?;
        let (first_tab, mut setback) = (chat.agent.get_value().tab(), None);
        let report = loop {
            match state {
                State::Calling(call) => {
                    let result = perform(chat, offer, &call, first_tab).await;
                    match &result {
                        Ok(content) => self.progress.write().results.push(content.clone()),
                        Err(cause) => setback = Some(cause.clone()),
                    }
                    state = call.complete(result.map_err(|setback| setback.to_string()));
                }
                State::Ended(report) => break report,
            }
        };
        let stage = report.failure.as_ref().map_or(Stage::Finished, |failure| {
            let setback = setback.unwrap_or_else(|| Setback::Failed(failure.cause.clone()));
            let is_open = matches!(self.starter, Starter::User(_)) && setback != Setback::Declined;
            let hand_over = replay::hand_over(&self.workflow, inputs, &report).filter(|_| is_open);
            Stage::Failed { setback, hand_over }
        });
        self.progress.write().stage = stage;
        Ok(report)
    }
}

async fn perform(
    chat: Chat,
    offer: &Offer,
    call: &Call,
    first_tab: Option<TabId>,
) -> Result<String, Setback> {
    if let Some(lent) = offer.capability(&call.capability) {
        return lending::call(chat, lent, call.input.clone()).await;
    }
    let input = locate::aimed(chat, call.input.clone(), first_tab).await?;
    let output = chat
        .agent
        .get_value()
        .run(&call.capability, &input, &chat)
        .await?;
    match replay::shortfall(&output) {
        Some(cause) => Err(Setback::Failed(cause)),
        None => Ok(output.to_string()),
    }
}
