//! The user's runs, in the history.

use client::settings::RUNS;
use leptos::{prelude::ArcRwSignal, task::spawn_local};
use serde_json::Value;
use session::{Progress, Stage, ToolError};
use workflow::{
    Workflow,
    history::{self, Ending, KeptRun},
};

use super::failure::explain;
use crate::chat::entry::{Rows, WorkflowRun};

/// How a run has ended, or will have if the panel closes now. `None` if it never began.
pub fn ending_of(stage: &Stage) -> Option<Ending> {
    Some(match stage {
        Stage::Ready | Stage::Refused(_) => return None,
        Stage::Running => Ending::Stopped {
            may_have_happened: true,
        },
        Stage::Finished => Ending::Finished,
        &Stage::Stopped { may_have_happened } => Ending::Stopped { may_have_happened },
        Stage::Failed { error, .. } => Ending::Failed {
            cause: explain(error),
        },
    })
}

/// A history that cannot be written does not stop the run.
pub fn keep(began: u64, workflow: &Workflow, inputs: &Value, progress: &Progress) {
    let Some(ending) = ending_of(&progress.stage) else {
        return;
    };
    let run = KeptRun::new(began, workflow, inputs, &progress.results, ending);
    // Not the conversation's task, since it also tells of a run that went with its conversation.
    spawn_local(async move {
        if let Err(error) = RUNS.update(|list| history::keep(list, run)).await {
            leptos::logging::error!("The run was not kept: {error}");
        }
    });
}

pub fn reopened(kept: KeptRun) -> WorkflowRun {
    let stage = match kept.ending {
        _ if kept.batch.is_some() => Stage::Ready,
        Ending::Finished => Stage::Finished,
        Ending::Stopped { may_have_happened } => Stage::Stopped { may_have_happened },
        Ending::Failed { cause } => Stage::Failed {
            error: ToolError::Failed(cause),
            hand_over: None,
        },
    };
    let (began, results) = (kept.began, kept.results);
    let rows = kept.batch.map(|batch| Rows {
        began,
        batch,
        under_way: None,
    });
    WorkflowRun {
        progress: ArcRwSignal::new(Progress { results, stage }),
        rows: ArcRwSignal::new(rows),
        ..WorkflowRun::by_user(kept.workflow.0.into(), kept.inputs.into())
    }
}
