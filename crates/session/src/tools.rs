//! Runs one action or one capability. A caller's own call and a workflow's step both end here.

use actions::{
    Action, Call, CapabilityCall, Definition, Operation, Output, SaveRequest, Source, TabId,
    output::CapabilityOutput,
};
use extension_state::api_error::ApiError;
use protocol::{CapabilityResult, ReadOnlyClaim};
use serde_json::{Value, json};

use crate::{
    call::CallContext,
    caller::Caller,
    error::ToolError,
    lending::{Lent, PAGE_TOOL, PageToolUse},
    locating::{Cue, Located, locate},
    services::Services,
    understanding::understand,
};

const NOT_OWN_TAB: &str = "Not run: a scheduled run works only in tabs that it opens. Open the address with browser_open_tab.";

/// How an action's input names its targets.
#[derive(Clone, Copy)]
pub(crate) enum Naming<'a> {
    /// By index or by name, with the slips that a model makes.
    Model,
    /// By description.
    Workflow(&'a Cue<'a>),
}

/// The output, and what any name or wrong id in the input was taken to mean.
pub(crate) async fn action(
    services: &Services,
    caller: &Caller,
    action: Action,
    input: &Value,
    naming: Naming<'_>,
) -> Result<(Output, Value), ToolError> {
    let (name, pages) = (action.name(), &*caller.pages);
    let context = CallContext::new(services, &caller.state, name, action.is_write());
    let run = async {
        let (input, resolved) = match naming {
            Naming::Workflow(cue) => match locate(input.clone(), cue, pages, &context).await? {
                Located::Input(input) => (input, Value::Null),
                Located::Done(output) => return Ok((output, Value::Null)),
            },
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
        let current = context.tabs().current.filter(|_| action.takes_tab());
        if (named_tab(action, &input).or(current)).is_some_and(|tab| !context.tabs().may_use(tab)) {
            return Err(ToolError::Failed(NOT_OWN_TAB.into()));
        }
        // Held while a card waits too, so that no other caller changes the page that it is about.
        let _held = match context.tab(named_tab(action, &input)) {
            Ok(tab) if action.takes_tab() => {
                if action.is_write() {
                    context.claim(tab).await?;
                    pages.before_write(tab, &context).await?;
                }
                Some(services.hold(tab).await)
            }
            _ => None,
        };
        let output = match call {
            Call::Plan(plan) => Output::Plan {
                done: plan.done(),
                of: plan.steps.len(),
            },
            Call::Save(save) => self::save(save.try_into()?, caller, &context).await?,
            on_tabs => match naming {
                Naming::Workflow(cue) => {
                    pages.replay(on_tabs, cue.despite_errors, &context).await?
                }
                Naming::Model => pages.run(on_tabs, &context).await?,
            },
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
    request: SaveRequest,
    caller: &Caller,
    context: &CallContext<'_>,
) -> Result<Output, ToolError> {
    let known_as = match &request {
        SaveRequest::Append { doc_id, .. } => {
            (context.environment().note_title(&caller.station, doc_id)).await
        }
        SaveRequest::Create { .. } => None,
    };
    let permit = context
        .permit(Operation::Save { request, known_as })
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
        let mut result = send(lent, input, &context).await?;
        // Its server has changed it since it was offered, so the gate rules on it as it is now.
        if let Some(capability) = result.changed_to.take().filter(|it| it.name == *name) {
            let lent = Lent {
                lender: lent.lender.clone(),
                capability: *capability,
            };
            let offer = caller.offer().with_changed(&lent);
            caller.state.borrow_mut().offer = offer.into();
            context.has_done_nothing();
            result = send(&lent, input, &context).await?;
        }
        context
            .provenance()
            .saw_result(&Source::Private, input, &json!(result.content));
        match result.content {
            content if !result.is_error => Ok(CapabilityOutput {
                capability: name.clone(),
                content,
                images: result.images,
            }),
            content if result.is_uncertain => Err(ToolError::Uncertain(content)),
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

async fn send(
    Lent { lender, capability }: &Lent,
    input: &Value,
    context: &CallContext<'_>,
) -> Result<CapabilityResult, ToolError> {
    let call = CapabilityCall {
        name: capability.name.clone(),
        read_only: capability.read_only,
        input: input.clone(),
        definition: capability.served.as_ref().map(|served| Definition {
            description: capability.description.clone(),
            revision: served.revision.clone(),
            has_changed: served.claim == ReadOnlyClaim::Lapsed,
        }),
    };
    let permit = context.permit(Operation::Capability(call)).await?;
    let permit = permit.into_capability().ok_or(ToolError::Declined)?;
    context.environment().call_capability(lender, permit).await.map_err(|error| {
        unanswered(&error, format!("The local station gave no result ({error}); ask the user to check that it is running."))
    })
}

pub(crate) async fn page_tool(
    services: &Services,
    caller: &Caller,
    wanted: PageToolUse,
) -> Result<Output, ToolError> {
    let context = CallContext::new(services, &caller.state, PAGE_TOOL, true);
    let run = async {
        let tab = context.tab(None)?;
        if wanted.name.is_some() {
            context.claim(tab).await?;
            caller.pages.before_write(tab, &context).await?;
        }
        let _held = services.hold(tab).await;
        caller.pages.use_tool(wanted, &context).await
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
