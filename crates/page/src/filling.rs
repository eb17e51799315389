//! `browser_fill_form`, from its permit on.

use std::fmt;

use actions::{Deed, Field, Index};
use serde_json::{Value, json};

use crate::{
    ActionError, Panel,
    aim::Purpose,
    injection::{Request, Step},
    performing::{gone_if_departed, keys_for},
    report::{Report, name_target},
    run::Run,
};

/// A form that was not filled whole. `Display` names the fields that failed, first.
#[derive(Debug, Clone, Default, PartialEq, thiserror::Error)]
pub struct Unfilled {
    failed: Vec<(Index, String, ActionError)>,
    filled: Vec<Index>,
    /// The page left or stopped answering before their turn.
    untried: Vec<Index>,
}

impl fmt::Display for Unfilled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let failures = (self.failed.iter())
            .map(|(index, name, cause)| format!("Field [{index}] {name:?} failed. {cause}"));
        let others = [("Not tried", &self.untried), ("Filled", &self.filled)]
            .into_iter()
            .filter(|(_, indices)| !indices.is_empty())
            .map(|(state, indices)| {
                let indices: Vec<_> = indices.iter().map(|index| format!("[{index}]")).collect();
                format!("{state}: {}.", indices.join(" "))
            });
        f.write_str(&failures.chain(others).collect::<Vec<_>>().join(" "))
    }
}

impl<P: Panel> Run<'_, P> {
    pub async fn fill(&self, fields: &[Field]) -> Result<Value, ActionError> {
        for Field { target, .. } in fields {
            self.aim(
                &self.listed(target.index)?.element,
                self.approved(target)?,
                Purpose::Inspect,
            )
            .await?;
        }
        let first = &fields.first().ok_or(ActionError::Declined)?.target;
        let watch = self
            .watch(&self.listed(first.index)?.element.document)
            .await
            .map_err(gone_if_departed)?;
        let (mut outcomes, mut progress) = (Vec::new(), Unfilled::default());
        let mut whole = Ok(Report::default());
        for (at, field) in fields.iter().enumerate() {
            let Field { target, .. } = field;
            let Ok(Report { changed, .. }) = &mut whole else {
                progress.untried.push(target.index);
                continue;
            };
            let mut outcome = json!({ "index": target.index });
            name_target(&mut outcome, target);
            match self.fill_field(field).await {
                Ok(report) => {
                    *changed |= report.changed;
                    report.write(&mut outcome);
                    progress.filled.push(target.index);
                }
                // The last field may well lead to another page, which is then the outcome.
                Err(error @ ActionError::Page(_)) if at + 1 == fields.len() => whole = Err(error),
                Err(error) => {
                    if matches!(error, ActionError::Page(_)) {
                        whole = Err(error.clone());
                    }
                    progress
                        .failed
                        .push((target.index, target.name.clone(), error));
                }
            }
            outcomes.push(outcome);
        }
        if !progress.failed.is_empty() {
            let unreported = &mut self.memory().unreported;
            unreported.retain(|(_, earlier)| !progress.filled.contains(&earlier.target.index));
            let filled = (fields.iter()).filter(|it| progress.filled.contains(&it.target.index));
            unreported.extend(filled.map(|field| (watch.top.tab, field.clone())));
            return Err(ActionError::Unfilled(Box::new(progress)));
        }
        let mut outcome = self.outcome(watch, None, whole).await?;
        outcome["host"] = json!(first.host);
        outcome["fields"] = outcomes.into();
        Ok(outcome)
    }

    /// A failure has no outcome, so the next write's has what a workflow must fill in before it.
    pub fn report_filled_before(&self, deed: &Deed, outcome: &mut Value) {
        let written: Vec<_> = match deed {
            Deed::FillForm { fields } => fields.iter().map(|it| it.target.index).collect(),
            Deed::Type { target, .. } | Deed::Select { target, .. } => vec![target.index],
            _ => Vec::new(),
        };
        let unreported = std::mem::take(&mut self.memory().unreported);
        let fields: Vec<_> = (unreported.into_iter())
            .filter(|(tab, _)| Some(*tab) == self.agent.tab())
            .filter(|(_, field)| !written.contains(&field.target.index))
            .map(|(_, Field { target, value })| {
                let value = target.facts.secret.map_or(value, |_| "(hidden)".to_owned());
                let mut field = json!({ "index": target.index, "value": value });
                name_target(&mut field, &target);
                field
            })
            .collect();
        if !fields.is_empty() {
            outcome["filled_before"] = fields.into();
        }
    }

    async fn fill_field(&self, Field { target, value }: &Field) -> Result<Report, ActionError> {
        let (element, expected) = (self.listed(target.index)?.element, self.approved(target)?);
        self.aim(&element, expected, Purpose::Fill).await?;
        let step = Step::Fill {
            text: value,
            keys: keys_for(value),
        };
        let result = element
            .document
            .call::<Report>(&Request::Perform {
                element: expected,
                step,
            })
            .await;
        match &result {
            Ok(report) => self.saw(&target.host, &report.page_text()),
            Err(error) => self.saw_in(error, &element),
        }
        result
    }
}
