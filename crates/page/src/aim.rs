//! Waits until an element can be acted on, and collects what the gate needs to know of it.

use std::{rc::Rc, time::Duration};

use actions::{Index, Listed, Rebinding, TabId, Target, outline::Entry};
use page_protocol::{Expected, Fault, Purpose, Request, Sighting};

use crate::{
    clock::{Deadline, pause},
    document::{Document, Element},
    error::{ActionError, PageError},
    executor::Executor,
};

/// How long a hidden, disabled, covered or moving element is given.
const PATIENCE: Duration = Duration::from_millis(2_500);
/// A framework may take an element out and put it back while it renders.
const REATTACHMENT: Duration = Duration::from_millis(400);

impl Executor<'_> {
    /// The element that the model means by an index.
    pub async fn resolve(
        &self,
        index: Index,
        named: Option<TabId>,
    ) -> Result<Listed<Element>, ActionError> {
        let tab = self.call.tab(named)?;
        chrome::tabs::get(tab.0).await?;
        let listed = self.listed(index)?;
        self.call.is_at(&listed.element.document.host);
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
        let listed = self.resolve(index, tab).await?;
        let Sighting { entry, facts, .. } =
            self.aim(&listed.element, expect(&listed), purpose).await?;
        let Listed {
            element,
            role,
            name,
        } = listed;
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
            spot: None,
            shown: Box::new((&entry).into()),
        })
    }

    pub async fn aim(
        &self,
        element: &Element,
        expected: Expected<'_>,
        purpose: Purpose,
    ) -> Result<Sighting, ActionError> {
        let (patience, reattachment) = (Deadline::after(PATIENCE), Deadline::after(REATTACHMENT));
        // One that is still where this action saw it come to rest need not be watched again.
        let rested = self.at_rest.take().filter(|(it, _)| it == element);
        let mut last_rect = rested.map(|(_, rect)| rect);
        loop {
            let is_last_try = patience.has_passed();
            match sight(element, expected, purpose).await {
                // What never stops moving is acted on where it is at that moment.
                Ok(seen)
                    if seen.points.is_empty() || last_rect == Some(seen.rect) || is_last_try =>
                {
                    let is_still = last_rect == Some(seen.rect);
                    self.at_rest
                        .set(is_still.then(|| (element.clone(), seen.rect)));
                    return Ok(seen);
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

    /// The index of a control that the model has not named itself.
    pub fn index_of(&self, document: Rc<Document>, entry: &Entry) -> Option<Index> {
        let mut assigned = None;
        let element = Element {
            document,
            id: entry.id,
        };
        self.memory()
            .indices
            .assign(element, entry, Rebinding::Retire, |index| {
                assigned.insert(index).0 > 0
            });
        assigned
    }

    /// A fault may quote the page.
    pub fn saw_in(&self, error: &ActionError, element: &Element) {
        if let ActionError::Fault(fault) = error {
            self.saw(&element.document.host, &fault.quotations().join("\n"));
        }
    }
}

pub fn expect(listed: &Listed<Element>) -> Expected<'_> {
    Expected {
        id: listed.element.id,
        role: &listed.role,
        name: &listed.name,
        facts: None,
        spot: None,
    }
}

/// Hit-tests the element in its own document, and then each frame in the document around it.
/// The points come back as the top document has them.
async fn sight(
    element: &Element,
    expected: Expected<'_>,
    purpose: Purpose,
) -> Result<Sighting, ActionError> {
    let mut seen: Sighting = element
        .document
        .call(&Request::Aim {
            element: expected,
            purpose,
        })
        .await?;
    let mut points = std::mem::take(&mut seen.points);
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
    Ok(Sighting { points, ..seen })
}
