//! A run of a workflow that the user starts. No model takes part.

use leptos::prelude::*;
use serde_json::Value;
use session::{Progress, Stage};

use super::{
    entry::WorkflowRun,
    rows,
    running::{begin, follow, offer_for},
    state::Chat,
};
use crate::{tools, workflows::kept};

pub struct Replay {
    pub run: WorkflowRun,
    pub inputs: Value,
    /// The results of the steps that it goes on from.
    pub done: Vec<String>,
}

/// Marks a run as stopped if it is dropped before the session has taken it on.
struct Starting<'a>(&'a WorkflowRun);

impl Drop for Starting<'_> {
    fn drop(&mut self) {
        let stage = &mut self.0.progress.write().stage;
        if *stage == Stage::Running {
            *stage = Stage::Stopped {
                may_have_happened: false,
            };
        }
    }
}

impl Replay {
    /// True if every step was done.
    pub(super) async fn play(self, chat: Chat) -> bool {
        let Self { run, inputs, done } = self;
        run.inputs.set(inputs.clone());
        if run.rows.read_untracked().is_some() {
            return rows::play(chat, run).await;
        }
        run.progress.set(Progress {
            results: done.clone(),
            stage: Stage::Running,
        });
        let _starting = Starting(&run);
        let offer = offer_for(chat, &run.workflow).await;
        let tab = chat.attachments.front.refresh_tab().await.map(|tab| tab.id);
        begin(chat, tab, &inputs, offer);
        let (began, own, given) = (js_sys::Date::now() as u64, run.clone(), inputs.clone());
        let caller = chat.caller();
        follow(&caller, move |progress| {
            kept::keep(began, &own.workflow, &given, &progress);
            own.progress.set(progress);
        });
        let report = tools::session()
            .resume_workflow(&caller, &run.workflow, &inputs, &done)
            .await;
        report.is_ok_and(|report| report.failure.is_none())
    }
}
