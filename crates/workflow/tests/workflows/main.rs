#![allow(clippy::unwrap_used, reason = "a test's own functions may panic too")]

mod batch;
mod demonstration;
mod editing;
mod format;
mod record;
mod refusal;
mod repair;
mod replay;
mod run;
mod second_try;
mod stand_in;
mod table;
mod target;

use serde_json::Value;
use workflow::{Report, State, Workflow};

/// Runs a workflow with `perform` as every capability, and gives each call's input.
fn drive(
    workflow: &Workflow,
    inputs: &Value,
    perform: impl Fn(&str) -> Result<String, String>,
) -> (Vec<Value>, Report) {
    let mut state = workflow.start(inputs, |_| true).unwrap();
    let mut calls = Vec::new();
    loop {
        match state {
            State::Calling(call) => {
                calls.push(call.input.clone());
                let result = perform(&call.capability);
                state = call.complete(result);
            }
            State::Ended(report) => return (calls, report),
        }
    }
}
