//! A run of a workflow that the user starts. No model takes part.

use std::sync::Arc;

use leptos::prelude::*;
use serde_json::Value;
use session::{Event, Stage, Task};

use super::{entry::WorkflowRun, state::Chat};
use crate::tools;

pub struct Replay {
    pub run: WorkflowRun,
    pub inputs: Value,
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
        let Self { run, inputs } = self;
        run.progress.write().stage = Stage::Running;
        let _starting = Starting(&run);
        let offer = if run.workflow.resolve(actions::is_builtin).is_ok() {
            Arc::default()
        } else {
            chat.lending.renew(chat.link).await
        };
        let tab = chat.attachments.front.refresh_tab().await.map(|tab| tab.id);
        let typed = inputs.as_object().into_iter().flatten();
        let typed: Vec<_> = typed.filter_map(|(_, value)| value.as_str()).collect();
        let (caller, shown) = (chat.caller(), run.progress.clone());
        caller.begin(Task {
            tab,
            own_words: typed.join("\n"),
            offer,
            files: chat.files_now(),
        });
        caller.observe(move |event| {
            if let Event::Progress(progress) = event {
                shown.set(progress);
            }
        });
        let report = tools::session()
            .run_workflow(&caller, &run.workflow, &inputs)
            .await;
        report.is_ok_and(|report| report.failure.is_none())
    }
}
