//! A first look at a page: its controls among its text, short enough to send unasked.

use std::{rc::Rc, time::Duration};

use actions::{
    Rebinding, TabId,
    outline::{LOOK_BYTES, address},
};
use chrome::timer::within;
use serde::Serialize;
use serde_json::Value;

use crate::{
    ActionError, PageError, Panel,
    document::{Document, Element},
    listing::{Listing, Scope},
    outcome::UNANSWERED,
    run::Run,
    sheet::Sheet,
};

/// A question is not held up for longer by a page that is slow to load or to list.
const PATIENCE: Duration = Duration::from_secs(6);

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Look {
    pub url: String,
    pub title: String,
    /// The outline, with the page's text in reading order.
    pub elements: String,
    /// For `browser_get_elements`, if some controls did not fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

impl<P: Panel> Run<'_, P> {
    pub async fn first_look(&self) -> Option<Look> {
        let look = async {
            let top = Document::top(self.agent.tab()?).await.ok()?;
            let look = self.look_at(&top, &|_| Rebinding::Retire).await.ok()?;
            self.log_read(Some(&top.host));
            Some(look)
        };
        within(PATIENCE, look).await?
    }

    pub async fn look_at(
        &self,
        top: &Rc<Document>,
        rebinding: &dyn Fn(&Element) -> Rebinding,
    ) -> Result<Look, ActionError> {
        let mut listing = Listing::of(top, Scope::Look).await?;
        let mut sheet = Sheet::new(LOOK_BYTES, rebinding);
        self.write(&mut listing, &mut sheet).await?;
        self.agent.saw(&top.url, &top.title);
        let (elements, next_cursor) = self.conclude(listing, sheet);
        Ok(Look {
            url: address(&top.url),
            title: top.title.clone(),
            elements,
            next_cursor,
        })
    }

    /// Adds a look to the result of an action that moved to a page. It never asks for access.
    pub async fn show_page(&self, tab: TabId, result: &mut Value) {
        let look = async {
            let top = Document::top(tab).await?;
            self.look_at(&top, &|_| Rebinding::Keep).await
        };
        match look.await {
            Ok(look) => {
                result["elements"] = look.elements.into();
                if let Some(cursor) = look.next_cursor {
                    result["next_cursor"] = cursor.into();
                }
            }
            Err(ActionError::Page(PageError::NoAccess { .. })) => {
                result["note"] = "Call browser_get_elements to see the page; the user will be asked to allow its site.".into();
            }
            Err(ActionError::Page(PageError::Blocked)) => result["dialog"] = UNANSWERED.into(),
            // The move itself worked, and the next read names the cause.
            Err(_) => {}
        }
    }
}
