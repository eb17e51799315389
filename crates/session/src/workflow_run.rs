//! Drives a workflow. Each step passes the gate as it would if the caller had asked for it.

use std::cell::RefCell;

use actions::{Action, ArgumentError, Host, Output, TabId, output::Outcome};
use serde_json::{Value, json};
use workflow::{
    Call, Report, StartError, State, Workflow,
    refusal::Refusal,
    replay,
    stand_in::StandIns,
    target::{self, DESPITE_ERRORS},
};

use crate::{
    call::tell,
    caller::Caller,
    caller_state::Event,
    error::ToolError,
    locating::{Cue, Trail},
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
    done: &[String],
) -> Result<Report, StartError> {
    let mut reporter = Reporter {
        caller,
        progress: Progress::default(),
    };
    let offer = caller.offer();
    let mut state = (workflow.start(inputs, |name| offer.provides(name)))
        .inspect_err(|error| reporter.enter(Stage::Refused(error.clone())))?;
    let mut run = Run {
        services,
        caller,
        workflow,
        inputs,
        first_tab: caller.tab(),
        trail: RefCell::default(),
    };
    let mut failure = None;
    let report = loop {
        match state {
            State::Calling(call) => {
                reporter.enter(Stage::Running);
                let result = match done.get(call.number - 1) {
                    Some(content) => Ok(content.clone()),
                    None => run.step(&call).await,
                };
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

struct Run<'a> {
    services: &'a Services,
    caller: &'a Caller,
    workflow: &'a Workflow,
    inputs: &'a Value,
    first_tab: Option<TabId>,
    trail: RefCell<Trail>,
}

impl Run<'_> {
    async fn step(&mut self, call: &Call) -> Result<String, ToolError> {
        let (at, input) = (call.number - 1, &call.input);
        if at == 0 {
            self.go_home().await?;
        }
        if let Some(lent) = self.caller.offer().capability(&call.capability) {
            let ran = tools::capability(self.services, self.caller, lent, input).await?;
            return Ok(ran.content);
        }
        let action = Action::named(&call.capability)
            .ok_or_else(|| ArgumentError::UnknownAction(call.capability.clone()))?;
        if self.workflow.is_rehearsal(at) {
            return Ok(Output::from(Outcome::default()).to_wire().to_string());
        }
        let cue = Cue {
            site: self.workflow.site_of(at),
            stand_ins: StandIns::before(self.workflow, at, self.inputs),
            despite_errors: input[DESPITE_ERRORS] == true,
            ..self.cue(action)
        };
        self.trail.borrow_mut().is_unanswered &= !cue.despite_errors;
        let output = match self.act(&cue, input).await {
            // A card accepts only the question that it shows, and that is known only now.
            Err(ToolError::Refused(Refusal::Asked(_))) if !input["accept_dialog"].is_null() => {
                self.act(&cue, input).await?
            }
            result => result?,
        };
        self.trail.borrow_mut().is_unanswered = action == Action::Click
            && (output.outcome()).is_some_and(|it| !it.changed && it.state.checked.is_none());
        match replay::shortfall(input, &output) {
            Some(cause) => Err(ToolError::Failed(cause)),
            None => Ok(output.to_wire().to_string()),
        }
    }

    fn cue(&self, action: Action) -> Cue<'_> {
        Cue {
            action,
            first: self.first_tab,
            site: None,
            stand_ins: StandIns::default(),
            despite_errors: false,
            trail: &self.trail,
        }
    }

    async fn act(&self, cue: &Cue<'_>, input: &Value) -> Result<Output, ToolError> {
        let naming = Naming::Workflow(cue);
        let (output, _) =
            tools::action(self.services, self.caller, cue.action, input, naming).await?;
        Ok(output)
    }

    /// Leaves a tab of another site for the workflow's own. Where it cannot, the first step says so.
    async fn go_home(&mut self) -> Result<(), ToolError> {
        let Some(home) = self.workflow.home() else {
            return Ok(());
        };
        let mut open = self.services.environment.open_tabs().await;
        open.retain(|tab| Host::of_url(&tab.url).as_ref() == Some(&home));
        open.retain(|tab| self.caller.state.borrow().tabs.may_use(tab.id));
        if open.iter().any(|tab| Some(tab.id) == self.first_tab) {
            return Ok(());
        }
        let urls: Vec<_> = open.iter().map(|tab| tab.url.as_str()).collect();
        let switch = |at: usize| (Action::SwitchTab, json!({ "tab_id": open[at].id }));
        let (action, input) = match self.workflow.start_page() {
            Some(url) => (target::find_tab(url, &urls))
                .map_or((Action::OpenTab, json!({ "url": url })), switch),
            None if open.len() == 1 => switch(0),
            None => return Ok(()),
        };
        self.act(&self.cue(action), &input).await?;
        self.first_tab = self.caller.tab();
        Ok(())
    }
}
