//! Reads the form that a card shows, and sees that the page is still so once the user has answered.

use actions::{
    Operation,
    shown::{Form, Held, Shown},
};
use page_protocol::{Fault, Purpose, Request};

use crate::{aim::expect, error::ActionError, executor::Executor};

impl Executor<'_> {
    /// The form is for the user alone, so the gate is not told that the caller has read it.
    pub async fn add_form(&self, operation: &mut Operation) -> Result<(), ActionError> {
        let typed = match operation {
            Operation::Type { target, text, .. } => Some(match target.facts.secret {
                Some(_) => Held::Secret,
                None => Held::Text(text.clone()),
            }),
            _ => None,
        };
        let Some(target) = operation.sender() else {
            return Ok(());
        };
        let element = self.listed(target.index)?.element;
        let request = Request::Form { id: element.id };
        let mut form: Option<Form> = element.document.call(&request).await?;
        if let (Some(form), Some(typed)) = (&mut form, typed) {
            form.enter(&typed);
        }
        target.shown.form = form;
        Ok(())
    }

    pub async fn require_as_shown(&self, operation: &Operation) -> Result<(), ActionError> {
        let Some(&target) = operation.targets().first() else {
            return Ok(());
        };
        if target.shown.form.is_none() && operation.ticks().is_none() {
            return Ok(());
        }
        let listed = self.listed(target.index)?;
        let element = &listed.element;
        let now = self.aim(element, expect(&listed), Purpose::Inspect).await?;
        if Shown::from(&now.entry).ticked != target.shown.ticked {
            return Err(Fault::TargetChanged.into());
        }
        if target.shown.form.is_some() {
            (element
                .document
                .call::<()>(&Request::SameForm { id: element.id }))
            .await?;
        }
        Ok(())
    }
}
