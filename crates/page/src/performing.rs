//! Sends the input that a permit allows, and nothing else.

use actions::{Operation, Permit, output::Outcome};
use page_protocol::{Fault, Input, Purpose, Report, Request, Step};

use crate::{
    error::{ActionError, PageError},
    executor::Executor,
    watch::Watch,
};

impl Executor<'_> {
    pub fn inputs<'p>(&self, permit: &'p Permit) -> Result<Vec<Input<'p>>, ActionError> {
        Input::all_of(permit, |index| Ok(self.listed(index)?.element.id))
    }

    /// The whole of an operation on one control.
    pub async fn perform(&self, input: &Input<'_>) -> Result<Outcome, ActionError> {
        let element = self.listed(input.target().index)?.element;
        self.aim_again(input).await?;
        let across = match input.permit().operation() {
            Operation::Drag { target, to } => self.across_frames(target, to).await?,
            _ => None,
        };
        self.memory().last_facts = Some(input.target().facts.clone());
        let watch = self.watch_before(input).await?;
        let mut report = match across {
            Some(by) => self.drag_across(input, by).await,
            None => self.dispatch(input).await,
        };
        if let Some(handover) = report.as_mut().ok().and_then(|it| it.handover.take()) {
            self.pass_focus(input, element.document.clone(), handover)
                .await?;
        }
        let mut outcome = self.outcome(watch, Some(&element), report).await?;
        if let Operation::Drag { to, .. } = input.permit().operation() {
            outcome.to_target = Some(to.into());
        }
        Ok(outcome.on(input.target()))
    }

    /// The user may have taken minutes to answer. The page checks once more as it dispatches.
    pub async fn aim_again(&self, input: &Input<'_>) -> Result<(), ActionError> {
        let purpose = match input.step() {
            _ if input.target().spot.is_some() => Purpose::Inspect,
            Step::Click { .. } | Step::Select { .. } => Purpose::Click,
            Step::Drag { .. } | Step::Lift { .. } | Step::Receive { .. } => Purpose::Click,
            Step::Upload { .. } => Purpose::Upload,
            Step::Type { .. } => Purpose::Type,
            Step::Fill { .. } => Purpose::Fill,
            Step::Press { .. } => Purpose::Inspect,
        };
        self.aim(
            &self.listed(input.target().index)?.element,
            input.element(),
            purpose,
        )
        .await?;
        for target in input.permit().operation().targets() {
            self.check_spot(target).await?;
        }
        Ok(())
    }

    /// Before anything is dispatched, a page that has left means that the action did not run.
    pub async fn watch_before(&self, input: &Input<'_>) -> Result<Watch, ActionError> {
        match self
            .watch(&self.listed(input.target().index)?.element.document)
            .await
        {
            Err(ActionError::Page(PageError::Replaced)) => Err(Fault::Gone.into()),
            watch => watch,
        }
    }

    pub async fn dispatch(&self, input: &Input<'_>) -> Result<Report, ActionError> {
        let document = self.listed(input.target().index)?.element.document;
        document.call(&Request::Perform(input.clone())).await
    }
}
