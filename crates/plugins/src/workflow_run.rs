//! Running a workflow on the station, where there is no browser.

use serde_json::Value;
use workflow::{Report, StartError, State, Workflow};

use crate::Host;

/// Why no step was run.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(
        "No step was run, because the workflow {0:?} has steps that need the browser, and none is linked. Run it from the side panel; or start the station, and turn on \"Let other agents use this browser\" in the extension's options."
    )]
    NeedsBrowser(String),
    #[error(transparent)]
    Start(#[from] StartError),
}

impl Host {
    /// Uses the plugins as they are loaded. `done` hears each step's result as it comes.
    pub async fn run_workflow(
        &self,
        workflow: &Workflow,
        inputs: &Value,
        mut done: impl FnMut(&str) + Send,
    ) -> Result<Report, RunError> {
        if workflow.needs_browser() {
            return Err(RunError::NeedsBrowser(workflow.name().to_owned()));
        }
        let catalog = self.catalog();
        let exists = |name: &str| catalog.provides(name) || catalog.is_starting(name);
        let mut state = workflow.start(inputs, exists)?;
        loop {
            let call = match state {
                State::Calling(call) => call,
                State::Ended(report) => return Ok(report),
            };
            let result = self.call(&call.capability, call.input.clone()).await;
            state = call.complete(if result.is_error {
                Err(result.content)
            } else {
                done(&result.content);
                Ok(result.content)
            });
        }
    }
}
