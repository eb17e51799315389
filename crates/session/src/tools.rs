//! Runs one action or one capability. A caller's own call and a workflow's step both end here.

use actions::{
    Action, Call, CapabilityCall, Operation, Output, Source, TabId, output::CapabilityOutput,
};
use extension_state::api_error::ApiError;
use serde_json::{Value, json};

use crate::{
    call::CallContext, caller::Caller, error::ToolError, lending::Lent, locating::locate,
    services::Services, understanding::understand,
};

/// How an action's input names its targets.
#[derive(Clone, Copy)]
pub(crate) enum Naming {
    /// By index or by name, with the slips that a model makes.
    Model,
    /// By description. This is the tab that the workflow began in.
    Workflow(Option<TabId>),
}

/// The output, and what any name or wrong id in the input was taken to mean.
pub(crate) async fn action(
    services: &Services,
    caller: &Caller,
    action: Action,
    input: &Value,
    naming: Naming,
) -> Result<(Output, Value), ToolError> {
    let (name, pages) = (action.name(), &*caller.pages);
    let context = CallContext::new(services, &caller.state, name, action.is_write());
    let run = async {
        let (input, resolved) = match naming {
            Naming::Workflow(first) => (
                locate(input.clone(), first, pages, &context).await?,
                Value::Null,
            ),
            Naming::Model => {
                let resolved = understand(action, input, pages, &context).await?;
                let name_at = |index| Some(pages.control_at(index)?.name);
                caller
                    .state
                    .borrow_mut()
                    .earlier_writes
                    .admit(name, input, &resolved, name_at)?;
                (actions::meant(name, input, &resolved), resolved)
            }
        };
        let call = action.parse(&input)?;
        // Held while a card waits too, so that no other caller changes the page that it is about.
        let _held = match context.tab(named_tab(action, &input)) {
            Ok(tab) if action.takes_tab() => Some(services.locks.hold(tab).await),
            _ => None,
        };
        let output = match call {
            Call::Plan(plan) => Output::Plan {
                done: plan.done(),
                of: plan.steps.len(),
            },
            Call::Save(save) => {
                self::save(Operation::Save(save.try_into()?), caller, &context).await?
            }
            on_tabs => pages.run(on_tabs, &context).await?,
        };
        Ok((output, resolved))
    };
    let result = run.await;
    context.finish(result)
}

fn named_tab(action: Action, input: &Value) -> Option<TabId> {
    let mut input = actions::as_understood(action.name(), input, &Value::Null)?;
    serde_json::from_value(input["tab_id"].take()).ok()
}

async fn save(
    operation: Operation,
    caller: &Caller,
    context: &CallContext<'_>,
) -> Result<Output, ToolError> {
    let permit = context
        .permit(operation)
        .await?
        .into_save()
        .ok_or(ToolError::Declined)?;
    let reply = context.environment().save(&caller.station, permit).await;
    let reply = reply.map_err(|error| unanswered(&error, format!("The save failed: {error}")))?;
    match reply["error"].as_str() {
        Some(error) => Err(ToolError::Failed(format!("The save failed: {error}"))),
        None => Ok(Output::Other(reply)),
    }
}

pub(crate) async fn capability(
    services: &Services,
    caller: &Caller,
    lent: &Lent,
    input: &Value,
) -> Result<CapabilityOutput, ToolError> {
    let name = &lent.capability.name;
    let context = CallContext::new(services, &caller.state, name, true);
    let run = async {
        let call = CapabilityCall {
            name: name.clone(),
            read_only: lent.capability.read_only,
            input: input.clone(),
        };
        let permit = context
            .permit(Operation::Capability(call))
            .await?
            .into_capability()
            .ok_or(ToolError::Declined)?;
        let result = context.environment().call_capability(&lent.lender, permit).await.map_err(|error| {
            unanswered(&error, format!("The local station gave no result ({error}); ask the user to check that it is running."))
        })?;
        context
            .provenance()
            .saw_result(&Source::Private, input, &json!(result.content));
        match result.content {
            content if !result.is_error => Ok(CapabilityOutput {
                capability: name.clone(),
                content,
            }),
            // A station takes an empty error for success.
            content if content.trim().is_empty() => Err(ToolError::Failed(
                "The plugin failed, and gave no reason.".into(),
            )),
            content => Err(ToolError::Failed(content)),
        }
    };
    let result = run.await;
    context.finish(result)
}

/// A request whose reply never came may still have been carried out.
fn unanswered(error: &ApiError, words: String) -> ToolError {
    match error {
        ApiError::TimedOut | ApiError::Unreachable => ToolError::Uncertain(words),
        _ => ToolError::Failed(words),
    }
}
