//! Waits until an element can be acted on, and collects what the gate needs to know of it.

use std::time::Duration;

use actions::{Facts, Index, Listed, TabId, Target, outline::Entry};
use serde::{Deserialize, Serialize};

use crate::{
    ActionError, Fault, PageError, Panel,
    clock::{Deadline, pause},
    document::Element,
    injection::{Expected, Request},
    run::Run,
};

/// How long a hidden, disabled, covered or moving element is given.
const PATIENCE: Duration = Duration::from_millis(2_500);
/// A framework may take an element out and put it back while it renders.
const REATTACHMENT: Duration = Duration::from_millis(400);

pub type Point = [f64; 2];

/// What an element has to be fit for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// Nothing yet: it only has to be the element that was listed.
    Inspect,
    Hover,
    Click,
    Type,
    Fill,
    Press,
}

#[derive(Deserialize)]
struct Sighting {
    entry: Entry,
    facts: Facts,
    /// Its box, to see whether it is moving.
    rect: [f64; 4],
    /// Where it shows, in its document's viewport.
    points: Vec<Point>,
}

impl<P: Panel> Run<'_, P> {
    /// The element that the model means by an index.
    pub async fn resolve(
        &self,
        index: Index,
        named: Option<TabId>,
    ) -> Result<Listed<Element>, ActionError> {
        let tab = self.tab(named)?;
        chrome::tabs::get(tab.0).await?;
        let listed = self.listed(index)?;
        match listed.element.document.tab {
            own if own == tab => Ok(listed),
            tab => Err(ActionError::OtherTab { index, tab }),
        }
    }

    pub fn listed(&self, index: Index) -> Result<Listed<Element>, ActionError> {
        self.memory()
            .indices
            .get(index)
            .cloned()
            .ok_or(ActionError::UnknownIndex(index))
    }

    /// Resolves an index, waits for its element, and highlights it for the user.
    pub async fn target(
        &self,
        index: Index,
        tab: Option<TabId>,
        purpose: Purpose,
    ) -> Result<Target, ActionError> {
        let Listed {
            element,
            role,
            name,
        } = self.resolve(index, tab).await?;
        let expected = Expected {
            id: element.id,
            role: &role,
            name: &name,
            facts: None,
        };
        let (entry, facts) = self.aim(&element, expected, purpose).await?;
        self.touch(&element.document);
        element
            .document
            .call::<()>(&Request::Highlight { id: element.id })
            .await?;
        let host = element.document.host.clone();
        let context = entry.context();
        self.saw(&host, &context);
        Ok(Target {
            index,
            context,
            role,
            name,
            host,
            facts,
        })
    }

    pub async fn aim(
        &self,
        element: &Element,
        expected: Expected<'_>,
        purpose: Purpose,
    ) -> Result<(Entry, Facts), ActionError> {
        let (patience, reattachment) = (Deadline::after(PATIENCE), Deadline::after(REATTACHMENT));
        let mut last_rect = None;
        loop {
            let is_last_try = patience.has_passed();
            match sight(element, expected, purpose).await {
                // What never stops moving is acted on where it is at that moment.
                Ok(seen)
                    if seen.points.is_empty() || last_rect == Some(seen.rect) || is_last_try =>
                {
                    return Ok((seen.entry, seen.facts));
                }
                Ok(seen) => last_rect = Some(seen.rect),
                Err(ActionError::Fault(fault)) if fault.may_pass() && !is_last_try => {
                    last_rect = None
                }
                Err(ActionError::Fault(Fault::Gone)) if !reattachment.has_passed() => {}
                Err(ActionError::Page(
                    PageError::Replaced | PageError::NoAccess { .. } | PageError::NotLoaded,
                )) => {
                    return Err(Fault::Gone.into());
                }
                Err(error) => {
                    self.saw_in(&error, element);
                    return Err(error);
                }
            }
            pause(35).await;
        }
    }

    /// A fault may quote the page.
    pub fn saw_in(&self, error: &ActionError, element: &Element) {
        if let ActionError::Fault(fault) = error {
            self.saw(&element.document.host, &fault.quotations().join("\n"));
        }
    }
}

/// Hit-tests the element in its own document, and then each frame in the document around it.
async fn sight(
    element: &Element,
    expected: Expected<'_>,
    purpose: Purpose,
) -> Result<Sighting, ActionError> {
    let seen: Sighting = element
        .document
        .call(&Request::Aim {
            element: expected,
            purpose,
        })
        .await?;
    let mut points = seen.points.clone();
    for holder in element
        .document
        .lineage()
        .map_while(|document| document.holder.as_ref())
    {
        if points.is_empty() || !holder.direct {
            break;
        }
        points = holder
            .frame
            .document
            .call(&Request::Through {
                id: holder.frame.id,
                points: &points,
            })
            .await?;
    }
    Ok(seen)
}
