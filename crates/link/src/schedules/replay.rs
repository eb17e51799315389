//! A scheduled run of a workflow.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    sync::Arc,
};

use actions::Action;
use client::{
    clock,
    settings::{RUNS, WORKFLOWS},
};
use extension_state::registry::StationId;
use schedule::{APPROVAL_LASTS, Approval, Cause, Schedule};
use serde_json::Value;
use session::{Caller, Event, Progress, Stage, Task, ToolError, lending::Offer};
use workflow::{
    Workflow,
    history::{self, Ending, KeptRun},
};

use super::running::{Stopped, as_caller, cause_of, loans, unless};
use crate::hub;

/// Its result, or `None` if the user stopped it or declined a step.
pub async fn run(
    schedule: &Schedule,
    inputs: &Value,
    stopped: Stopped,
) -> Result<Option<String>, Cause> {
    let saved = WORKFLOWS.get().await;
    let workflow = schedule.work.workflow(&saved).ok_or(Cause::WorkflowGone)?;
    schedule::check(workflow, inputs)?;
    let is_approved = schedule.work.approval(&saved) == Approval::Holds;
    let began = unique_now();
    let progress = replay(schedule, workflow, inputs, is_approved, stopped).await?;
    let ending = match &progress.stage {
        Stage::Finished => Ending::Finished,
        Stage::Failed { error, .. } => Ending::Failed {
            cause: error.to_string(),
        },
        stage => Ending::Stopped {
            may_have_happened: *stage
                == Stage::Stopped {
                    may_have_happened: true,
                },
        },
    };
    let kept = KeptRun::new(began, workflow, inputs, &progress.results, ending);
    let result = kept.results.iter().rfind(|it| !it.is_empty()).cloned();
    _ = RUNS.update(|list| history::keep(list, kept)).await;
    Ok(has_finished(progress)?.then(|| result.unwrap_or_default()))
}

/// False if the user ended it.
pub fn has_finished(Progress { stage, results }: Progress) -> Result<bool, Cause> {
    match stage {
        Stage::Failed { error, .. } if error != ToolError::Declined => Err(Cause::Step {
            number: results.len() + 1,
            words: error.to_string(),
        }),
        stage => Ok(stage == Stage::Finished),
    }
}

pub async fn replay(
    schedule: &Schedule,
    workflow: &Workflow,
    inputs: &Value,
    is_approved: bool,
    stopped: Stopped,
) -> Result<Progress, Cause> {
    let registry = client::stations::read().await.map_err(cause_of)?.registry;
    let needs_plugins = workflow.resolve(actions::is_builtin).is_err();
    let (loans, failure) = loans(registry.stations.iter().filter(|_| needs_plugins)).await;
    let offer = Arc::new(Offer::new(loans, Vec::new()));
    (workflow.resolve(|name| offer.provides(name)))
        .map_err(|error| failure.unwrap_or_else(|| Cause::other(error)))?;
    let task = Task {
        offer,
        own_words: own_words(inputs),
        ..Task::default()
    };
    let station = (registry.active()).map_or(StationId(String::new()), |it| it.id.clone());
    let latest = Rc::new(RefCell::new(Progress::default()));
    let work = async |caller: &Rc<Caller>| {
        let (own, told, steps) = (Rc::downgrade(caller), latest.clone(), workflow.clone());
        let lapses = clock::now() + APPROVAL_LASTS;
        caller.observe(move |event| {
            if let (Event::Progress(progress), Some(caller)) = (event, own.upgrade()) {
                let holds = is_approved && clock::now() < lapses;
                let places = holds.then(|| schedule::places_of(&steps, progress.results.len()));
                caller.approve_step(places.unwrap_or_default());
                told.replace(progress);
            }
        });
        // A step that goes to an address needs a tab to do that in.
        let mut steps = workflow.steps().iter();
        if (steps.find(|it| actions::is_browser_action(&it.capability))).is_some_and(|it| {
            it.capability == Action::Navigate.name() && it.input["url"].is_string()
        }) {
            let tab = chrome::tabs::create("about:blank", false)
                .await
                .map_err(Cause::other)?;
            caller.adopt_tab(actions::TabId(tab.id));
        }
        let hub = hub::get();
        let ran = unless(stopped, hub.session.run_workflow(caller, workflow, inputs)).await;
        ran.transpose().map_err(Cause::other)
    };
    as_caller(schedule, station, task, work).await?;
    Ok(latest.take())
}

fn own_words(inputs: &Value) -> String {
    let values = inputs.as_object().into_iter().flat_map(|it| it.values());
    Vec::from_iter(values.filter_map(Value::as_str)).join("\n")
}

/// The history knows a run by when it began, and several can be due together.
fn unique_now() -> u64 {
    thread_local!(static LAST: Cell<u64> = const { Cell::new(0) });
    LAST.set((clock::now() as u64).max(LAST.get() + 1));
    LAST.get()
}
