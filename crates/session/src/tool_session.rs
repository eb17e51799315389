use std::{
    cell::RefCell,
    collections::BTreeSet,
    rc::{Rc, Weak},
    sync::Arc,
};

use actions::{
    Action, Answer, ArgumentError, Host, Output, Place, Source, TabId,
    output::{CapabilityOutput, PageOutline, WorkflowOutput},
};
use extension_state::registry::StationId;
use guidance::result::RESOLVED;
use serde_json::{Value, json};
use workflow::{Report, StartError, Workflow};

use crate::{
    approvals::{Approval, ApprovalId, Approvals},
    call::{CallContext, tell},
    caller::Caller,
    caller_state::{CallerState, Event},
    environment::Environment,
    error::ToolError,
    lending::{Offer, Route},
    pages::Pages,
    services::Services,
    tab_locks::TabLocks,
    tools::{self, Naming},
    workflow_run,
};

pub struct ToolSession {
    services: Services,
    callers: RefCell<Vec<Weak<RefCell<CallerState>>>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolResult {
    pub output: Output,
    /// For each JSON pointer at which the input had a name or a made-up tab, what it was taken for.
    pub resolved: Value,
}

impl ToolResult {
    pub fn to_wire(&self) -> Value {
        let mut wire = self.output.to_wire();
        if wire.is_object() && self.resolved.as_object().is_some_and(|it| !it.is_empty()) {
            wire[RESOLVED] = self.resolved.clone();
        }
        wire
    }
}

impl ToolSession {
    /// `on_change` is called whenever [`Self::approvals`] or [`Self::grants`] may have changed.
    pub fn new(environment: impl Environment + 'static, on_change: impl Fn() + 'static) -> Self {
        let on_change: Rc<dyn Fn()> = Rc::new(on_change);
        let services = Services {
            environment: Box::new(environment),
            approvals: Approvals::new(on_change.clone()),
            locks: TabLocks::default(),
            on_change,
        };
        Self {
            services,
            callers: RefCell::default(),
        }
    }

    /// A caller that has read nothing and been granted nothing. Its saves go to `station`.
    pub fn caller(&self, pages: impl Pages + 'static, station: StationId) -> Caller {
        let state = Rc::new(RefCell::new(CallerState {
            id: self.services.environment.new_caller_id(),
            ..CallerState::default()
        }));
        let mut callers = self.callers.borrow_mut();
        callers.retain(|caller| caller.strong_count() > 0);
        callers.push(Rc::downgrade(&state));
        Caller {
            state,
            pages: Box::new(pages),
            station,
            on_change: self.services.on_change.clone(),
        }
    }

    /// Runs an action of the table, or a capability or workflow of the caller's offer.
    pub async fn call(
        &self,
        caller: &Caller,
        name: &str,
        input: &Value,
    ) -> Result<ToolResult, ToolError> {
        if let Some(action) = Action::named(name) {
            let (output, resolved) =
                tools::action(&self.services, caller, action, input, Naming::Model).await?;
            return Ok(ToolResult { output, resolved });
        }
        let offer = caller.offer();
        let route = offer
            .route(name, input)
            .ok_or_else(|| ArgumentError::UnknownAction(name.to_owned()))?;
        caller
            .state
            .borrow_mut()
            .earlier_writes
            .admit(name, input, &Value::Null, |_| None)?;
        let output = match route {
            Route::Capability(lent, input) => {
                Output::Capability(tools::capability(&self.services, caller, lent, &input).await?)
            }
            Route::Page(wanted) => tools::page_tool(&self.services, caller, wanted).await?,
            Route::Workflow(workflow, inputs) => {
                self.call_workflow(caller, workflow, &inputs).await?
            }
            Route::Answered(result) => noted(
                caller,
                input,
                result.map(Output::Other).map_err(ToolError::Failed),
            )?,
        };
        Ok(ToolResult {
            output,
            resolved: Value::Null,
        })
    }

    /// Runs a workflow that the user picked, which need have no name in the caller's offer.
    pub async fn run_workflow(
        &self,
        caller: &Caller,
        workflow: &Workflow,
        inputs: &Value,
    ) -> Result<Report, StartError> {
        self.resume_workflow(caller, workflow, inputs, &[]).await
    }

    /// The same from the step after those that gave these results.
    pub async fn resume_workflow(
        &self,
        caller: &Caller,
        workflow: &Workflow,
        inputs: &Value,
        done: &[String],
    ) -> Result<Report, StartError> {
        workflow_run::run(&self.services, caller, workflow, inputs, done).await
    }

    /// Runs a workflow for an agent, which reads its result.
    pub async fn call_workflow(
        &self,
        caller: &Caller,
        workflow: &Arc<Workflow>,
        inputs: &Value,
    ) -> Result<Output, ToolError> {
        let result = self.workflow_as_tool(caller, workflow, inputs).await;
        noted(caller, inputs, result)
    }

    async fn workflow_as_tool(
        &self,
        caller: &Caller,
        workflow: &Arc<Workflow>,
        inputs: &Value,
    ) -> Result<Output, ToolError> {
        tell(&caller.state, Event::Workflow(workflow.clone()));
        let report = self
            .run_workflow(caller, workflow, inputs)
            .await
            .map_err(|error| ToolError::Failed(error.to_string()))?;
        if report.failure.is_some() {
            return Err(ToolError::Failed(report.to_string()));
        }
        let steps = report.done.into_iter().map(|step| CapabilityOutput {
            capability: step.capability,
            content: step.content,
            images: Vec::new(),
        });
        Ok(Output::Workflow(WorkflowOutput {
            workflow: report.workflow,
            steps: steps.collect(),
        }))
    }

    /// A first look at the caller's tab. It asks for nothing, and is logged only if it sees the page.
    pub async fn look(&self, caller: &Caller) -> Option<PageOutline> {
        let context = self.unlogged_read(caller);
        let look = caller.pages.look(&context).await?;
        context.keep_out_of_log(false);
        context.finish(Ok(look)).ok()
    }

    /// Adds to the caller's offer the tools that its tab's page declares, and gives that offer.
    /// `is_read` is whether the user lets this task begin by reading the page.
    pub async fn offer_page_tools(
        &self,
        caller: &Caller,
        is_read: bool,
        browser_has_webmcp: bool,
    ) -> Arc<Offer> {
        let context = self.unlogged_read(caller);
        let tools = match is_read {
            true => caller.pages.declared_tools(&context).await,
            false => Vec::new(),
        };
        if browser_has_webmcp || !tools.is_empty() {
            let offer = caller.offer().with_page_tools(tools);
            caller.state.borrow_mut().offer = offer.into();
        }
        caller.offer()
    }

    /// Gives a row in the log to a read that the user asked for themselves, such as a page to
    /// summarize. `is_refusal` tells whether an error is the user's own no to its site.
    pub async fn logged<T, E>(
        &self,
        name: &str,
        url: &str,
        read: impl Future<Output = Result<T, E>>,
        is_refusal: impl Fn(&E) -> bool,
    ) -> Result<T, E> {
        let state = RefCell::default();
        let context = CallContext::new(&self.services, &state, name, false);
        Host::of_url(url).inspect(|host| context.is_at(host));
        let result = read.await;
        if result.as_ref().is_err_and(is_refusal) {
            context.access_was_declined();
        }
        _ = context.finish(result.as_ref().map_err(|_| ToolError::Declined));
        result
    }

    /// Keeps other turns from changing those of these tabs that none has claimed.
    pub async fn claim(&self, caller: &Caller, tabs: &[TabId]) {
        for tab in tabs {
            _ = self.unlogged_read(caller).claim(*tab).await;
        }
    }

    /// The questions that wait for the user, from all callers, oldest first.
    pub fn approvals(&self) -> Vec<Approval> {
        self.services.approvals.waiting()
    }

    pub fn answer(&self, id: ApprovalId, answer: Answer) {
        self.services.approvals.answer(id, answer);
    }

    /// Where the user has told any caller not to ask again.
    pub fn grants(&self) -> BTreeSet<Place> {
        let mut places = BTreeSet::new();
        self.each_caller(|caller| places.extend(caller.gate.granted_places().cloned()));
        places
    }

    /// What it is that any caller may do in a place.
    pub fn grants_in(&self, place: &Place) -> BTreeSet<actions::Grant> {
        let mut grants = BTreeSet::new();
        self.each_caller(|caller| {
            grants.extend(
                caller
                    .gate
                    .grants()
                    .iter()
                    .filter(|it| it.place() == place)
                    .cloned(),
            );
        });
        grants
    }

    pub fn revoke(&self, place: &Place) {
        self.each_caller(|caller| caller.gate.revoke(place));
        (self.services.on_change)();
    }

    pub fn revoke_all(&self) {
        self.grants().iter().for_each(|place| self.revoke(place));
    }

    fn unlogged_read<'a>(&'a self, caller: &'a Caller) -> CallContext<'a> {
        let context = CallContext::new(
            &self.services,
            &caller.state,
            Action::GetElements.name(),
            false,
        );
        context.keep_out_of_log(true);
        context
    }

    fn each_caller(&self, mut visit: impl FnMut(&mut CallerState)) {
        for caller in self.callers.borrow().iter().filter_map(Weak::upgrade) {
            visit(&mut caller.borrow_mut());
        }
    }
}

/// A result that holds the user's own names and saved values.
fn noted(
    caller: &Caller,
    input: &Value,
    result: Result<Output, ToolError>,
) -> Result<Output, ToolError> {
    let told = result
        .as_ref()
        .map_or_else(|error| json!(error.to_string()), Output::to_wire);
    caller.note(|known| known.saw_result(&Source::Private, input, &told));
    result
}
