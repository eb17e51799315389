//! A first look at a page: its controls among its text, short enough to send unasked.

use std::{rc::Rc, time::Duration};

use actions::{
    Rebinding, TabId,
    outline::{LOOK_BYTES, Lines, address},
    output::PageOutline,
};
use chrome::timer::within;

use crate::{
    document::{Document, Element},
    error::{ActionError, PageError},
    executor::Executor,
    listing::{Listing, Scope},
    loading::UNANSWERED,
    outlining::Draft,
};

/// A question is not held up for longer by a page that is slow to load or to list.
const PATIENCE: Duration = Duration::from_secs(6);

impl Executor<'_> {
    pub async fn first_look(&self) -> Option<PageOutline> {
        let look = async {
            let top = Document::top(self.current_tab()?).await.ok()?;
            let look = self.look_at(&top, &|_| Rebinding::Retire).await.ok()?;
            self.call.is_at(&top.host);
            Some(look)
        };
        within(PATIENCE, look).await?
    }

    pub async fn look_at(
        &self,
        top: &Rc<Document>,
        rebinding: &dyn Fn(&Element) -> Rebinding,
    ) -> Result<PageOutline, ActionError> {
        let mut listing = Listing::of(top, Scope::Look).await?;
        let mut draft = Draft::new(LOOK_BYTES, rebinding);
        self.write(&mut listing, &mut draft).await?;
        self.saw_page(&top.url, &top.title);
        let (mut elements, next_cursor) = match top.is_pdf {
            true => (Lines("(browser_read_page has more text)".into()), None),
            false => self.conclude(listing, draft),
        };
        elements.0.extend(self.mention_of_tools(top).await);
        Ok(PageOutline {
            url: address(&top.url),
            title: top.title.clone(),
            elements: Some(elements),
            next_cursor,
            ..PageOutline::default()
        })
    }

    /// Adds a look to the result of an action that moved to a page. It never asks for access.
    pub async fn show_page(&self, tab: TabId, result: &mut PageOutline) {
        let look = async {
            let top = Document::top(tab).await?;
            self.look_at(&top, &|_| Rebinding::Keep).await
        };
        match look.await {
            Ok(look) => (result.elements, result.next_cursor) = (look.elements, look.next_cursor),
            Err(ActionError::Page(PageError::NoAccess { .. })) => {
                result.note = Some("Call browser_get_elements to see the page; the user will be asked to allow its site.".into());
            }
            Err(ActionError::Page(PageError::Blocked)) => result.dialog = Some(UNANSWERED.into()),
            // The move itself worked, and the next read names the cause.
            Err(_) => {}
        }
    }
}
