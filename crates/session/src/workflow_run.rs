//! Drives a workflow. Each step passes the gate as it would if the caller had asked for it.

use actions::{Action, ArgumentError, TabId};
use serde_json::Value;
use workflow::{Call, Report, StartError, State, Workflow, replay};

use crate::{
    call::tell,
    caller::Caller,
    caller_state::Event,
    error::ToolError,
    progress::{Progress, Stage},
    services::Services,
    tools::{self, Naming},
};

/// Keeps the caller told, also of a run that is dropped before its end.
struct Reporter<'a> {
    caller: &'a Caller,
    progress: Progress,
}

impl Reporter<'_> {
    fn enter(&mut self, stage: Stage) {
        self.progress.stage = stage;
        tell(&self.caller.state, Event::Progress(self.progress.clone()));
    }
}

impl Drop for Reporter<'_> {
    fn drop(&mut self) {
        if self.progress.stage == Stage::Running {
            let may_have_happened = self.caller.state.borrow().is_acting;
            self.enter(Stage::Stopped { may_have_happened });
        }
    }
}

pub(crate) async fn run(
    services: &Services,
    caller: &Caller,
    workflow: &Workflow,
    inputs: &Value,
) -> Result<Report, StartError> {
    let mut reporter = Reporter {
        caller,
        progress: Progress::default(),
    };
    let offer = caller.offer();
    let mut state = (workflow.start(inputs, |name| offer.provides(name)))
        .inspect_err(|error| reporter.enter(Stage::Refused(error.clone())))?;
    let (first_tab, mut failure) = (caller.tab(), None);
    let report = loop {
        match state {
            State::Calling(call) => {
                reporter.enter(Stage::Running);
                let result = step(services, caller, &call, first_tab).await;
                reporter.progress.results.extend(result.clone());
                state = call.complete(result.map_err(|error| failure.insert(error).to_string()));
            }
            State::Ended(report) => break report,
        }
    };
    reporter.enter(report.failure.as_ref().map_or(Stage::Finished, |it| {
        let error = failure.unwrap_or_else(|| ToolError::Failed(it.cause.clone()));
        let hand_over =
            replay::hand_over(workflow, inputs, &report).filter(|_| error != ToolError::Declined);
        Stage::Failed { error, hand_over }
    }));
    Ok(report)
}

async fn step(
    services: &Services,
    caller: &Caller,
    call: &Call,
    first_tab: Option<TabId>,
) -> Result<String, ToolError> {
    if let Some(lent) = caller.offer().capability(&call.capability) {
        return Ok(tools::capability(services, caller, lent, &call.input)
            .await?
            .content);
    }
    let action = Action::named(&call.capability)
        .ok_or_else(|| ArgumentError::UnknownAction(call.capability.clone()))?;
    let (output, _) = tools::action(
        services,
        caller,
        action,
        &call.input,
        Naming::Workflow(first_tab),
    )
    .await?;
    match replay::shortfall(&output) {
        Some(cause) => Err(ToolError::Failed(cause)),
        None => Ok(output.to_wire().to_string()),
    }
}
