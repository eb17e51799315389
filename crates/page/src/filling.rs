//! `browser_fill_form`, from its permit on.

use actions::{
    Field, Operation,
    output::{ControlState, FieldOutcome, Outcome},
};
use page_protocol::{Fault, Input, Purpose, Report};
use session::ToolError;

use crate::{
    error::{ActionError, Unfilled},
    executor::Executor,
    report::{quotations, state_of},
};

impl Executor<'_> {
    /// `inputs` has one for each field.
    pub async fn fill(
        &self,
        fields: &[Field],
        inputs: &[Input<'_>],
    ) -> Result<Outcome, ActionError> {
        for input in inputs {
            self.aim(
                &self.listed(input.target().index)?.element,
                input.element(),
                Purpose::Inspect,
            )
            .await?;
        }
        let first = inputs.first().ok_or(ToolError::Declined)?;
        let watch = self.watch_before(first).await?;
        let (mut outcomes, mut progress) = (Vec::new(), Unfilled::default());
        let mut whole = Ok(Report::default());
        for (at, (field, input)) in fields.iter().zip(inputs).enumerate() {
            let Field { target, .. } = field;
            let Ok(Report { changed, .. }) = &mut whole else {
                progress.untried.push(target.index);
                continue;
            };
            let mut state = ControlState::default();
            match self.fill_field(field, input).await {
                Ok(report) => {
                    *changed |= report.changed;
                    state = state_of(&report);
                    progress.filled.push(target.index);
                }
                // The last field may well lead to another page, which is then the outcome.
                Err(error @ ActionError::Page(_)) if at + 1 == fields.len() => whole = Err(error),
                Err(error) => {
                    if matches!(error, ActionError::Page(_) | ActionError::Session(_)) {
                        whole = Err(error.clone());
                    }
                    let error = self
                        .with_dialogs(error, &self.listed(target.index)?.element)
                        .await;
                    progress
                        .failed
                        .push((target.index, target.name.clone(), error));
                }
            }
            outcomes.push(FieldOutcome::new(target, state));
        }
        if !progress.failed.is_empty() {
            let unreported = &mut self.memory().unreported;
            unreported.retain(|(_, earlier)| !progress.filled.contains(&earlier.target.index));
            let filled = (fields.iter()).filter(|it| progress.filled.contains(&it.target.index));
            unreported.extend(filled.map(|field| (watch.top.tab, field.clone())));
            return Err(ActionError::Unfilled(Box::new(progress)));
        }
        Ok(Outcome {
            host: Some(first.target().host.clone()),
            fields: outcomes,
            ..self.outcome(watch, None, whole).await?
        })
    }

    /// A failure has no outcome, so the next write's has what a workflow must fill in before it.
    pub fn filled_before(&self, operation: &Operation) -> Vec<FieldOutcome> {
        let written: Vec<_> = match operation {
            Operation::FillForm { fields } => fields.iter().map(|it| it.target.index).collect(),
            Operation::Type { target, .. } | Operation::Select { target, .. } => vec![target.index],
            _ => Vec::new(),
        };
        let unreported = std::mem::take(&mut self.memory().unreported);
        (unreported.into_iter())
            .filter(|(tab, field)| {
                Some(*tab) == self.current_tab() && !written.contains(&field.target.index)
            })
            .map(|(_, Field { target, value })| {
                let value = Some(target.facts.secret.map_or(value, |_| "(hidden)".to_owned()));
                FieldOutcome::new(
                    &target,
                    ControlState {
                        value,
                        ..ControlState::default()
                    },
                )
            })
            .collect()
    }

    /// A value that turns out to choose an option which the gate has not seen goes to it again.
    async fn fill_field(
        &self,
        Field { target, value }: &Field,
        input: &Input<'_>,
    ) -> Result<Report, ActionError> {
        let (wanted, label) = match self.enter_value(input).await {
            Err(ActionError::Fault(Fault::UnapprovedOption { wanted, label })) => (wanted, label),
            result => return result,
        };
        let lines: Vec<_> = value
            .split('\n')
            .map(|it| if it == wanted { &label } else { it })
            .collect();
        let fields = vec![Field {
            target: target.clone(),
            value: lines.join("\n"),
        }];
        let permit = self.permit(Operation::FillForm { fields }).await?;
        self.enter_value(self.inputs(&permit)?.first().ok_or(ToolError::Declined)?)
            .await
    }

    async fn enter_value(&self, input: &Input<'_>) -> Result<Report, ActionError> {
        self.aim_again(input).await?;
        let result = self.dispatch(input).await;
        match &result {
            Ok(report) => self.saw(&input.target().host, &quotations(report)),
            Err(error) => self.saw_in(error, &self.listed(input.target().index)?.element),
        }
        result
    }
}
