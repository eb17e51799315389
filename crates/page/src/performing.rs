//! The write executors. All that they do is read from the permit.

use std::collections::BTreeSet;

use actions::{Deed, Key, Permit, Target, Verdict};
use serde_json::{Value, json};

use crate::{
    ActionError, Fault, PageError, Panel,
    aim::Purpose,
    injection::{Expected, Request, Step},
    report::name_target,
    run::Run,
};

impl<P: Panel> Run<'_, P> {
    pub async fn perform(&self, permit: Permit) -> Result<Value, ActionError> {
        let mut result = match permit.deed() {
            Deed::Click { target } => self.step(target, Purpose::Click, Step::Click).await,
            Deed::Type {
                target,
                text,
                press_enter,
            } => {
                let step = Step::Type {
                    text,
                    enter: *press_enter,
                    keys: keys_for(text),
                };
                self.step(target, Purpose::Type, step).await
            }
            Deed::Select { target, options } => {
                let step = Step::Select {
                    options,
                    keys: keys_for(&options.concat()),
                };
                self.step(target, Purpose::Click, step).await
            }
            Deed::PressKey { target, key } => {
                self.step(target, Purpose::Inspect, Step::Press { key })
                    .await
            }
            Deed::Drag { target, to } => {
                self.step(
                    target,
                    Purpose::Click,
                    Step::Drag {
                        to: self.approved(to)?,
                    },
                )
                .await
            }
            Deed::FillForm { fields } => self.fill(fields).await,
            _ => Err(ActionError::Declined),
        };
        if let (Ok(outcome), Deed::Drag { to, .. }) = (&mut result, permit.deed()) {
            outcome["to_target"] =
                json!({ "role": to.role, "name": to.name, "context": to.context });
        }
        if let Ok(outcome) = &mut result {
            self.report_filled_before(permit.deed(), outcome);
        }
        if matches!(&result, Err(ActionError::Fault(fault)) if fault.is_change()) {
            self.log(permit.deed().host(), Verdict::TargetChanged);
        }
        result
    }

    pub fn approved<'t>(&self, target: &'t Target) -> Result<Expected<'t>, ActionError> {
        let id = self.listed(target.index)?.element.id;
        Ok(Expected {
            id,
            role: &target.role,
            name: &target.name,
            facts: Some(&target.facts),
        })
    }

    async fn step(
        &self,
        target: &Target,
        purpose: Purpose,
        step: Step<'_>,
    ) -> Result<Value, ActionError> {
        let (element, expected) = (self.listed(target.index)?.element, self.approved(target)?);
        // The user may have taken minutes to answer. The page checks once more as it dispatches.
        self.aim(&element, expected, purpose).await?;
        let watch = self
            .watch(&element.document)
            .await
            .map_err(gone_if_departed)?;
        let report = element
            .document
            .call(&Request::Perform {
                element: expected,
                step,
            })
            .await;
        let mut outcome = self.outcome(watch, Some(&element), report).await?;
        name_target(&mut outcome, target);
        Ok(outcome)
    }
}

/// Before anything is dispatched, a page that has left means that the action did not run.
pub fn gone_if_departed(error: ActionError) -> ActionError {
    if error == PageError::Replaced.into() {
        Fault::Gone.into()
    } else {
        error
    }
}

/// The keyboard's keys for the characters of a text.
pub fn keys_for(text: &str) -> Vec<Key> {
    let characters: BTreeSet<_> = text.chars().filter(|c| matches!(c, ' '..='~')).collect();
    characters.into_iter().map(Key::for_character).collect()
}
