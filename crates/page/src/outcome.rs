//! Says what an action did to its tab.

use std::rc::Rc;

use actions::{
    Host, Rebinding, TabId,
    outline::{CHANGES_BYTES, address, clip},
};
use chrome::tabs::{self, Query};
use futures::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    ActionError, PageError, Panel,
    context::Tab,
    document::{Document, Element},
    injection::Request,
    listing::{Listing, Scan, Scope},
    loading::{Load, frames_parsed, loaded},
    report::{Limit, Report},
    run::Run,
    sheet::Sheet,
    watch::{Ending, Watch},
};

/// Chrome gives an extension no way to tell a native dialog from a script that runs on.
pub const UNANSWERED: &str = "The page has stopped answering: either a native dialog (alert, confirm, prompt or leave-page) is open, which only the user can answer, or it is busy. Do not repeat the action; look at the page again, and ask the user if it still does not answer.";

#[derive(Deserialize)]
struct Changes {
    changed: bool,
    /// What differs. `None` when the document has turned into another page.
    lines: Option<Scan>,
    /// A pop-up that was blocked after the input was over.
    opens: Option<String>,
}

/// What a tab shows after an action.
#[derive(Default)]
struct Aftermath {
    unchanged: bool,
    lines: String,
    next_cursor: Option<String>,
    opens: Option<String>,
}

impl<P: Panel> Run<'_, P> {
    /// Waits for the page to settle, and describes what the action did. A result that was lost
    /// to a navigation or a dialog is an outcome like any other: the action is never repeated.
    pub async fn outcome(
        &self,
        watch: Watch,
        own: Option<&Element>,
        report: Result<Report, ActionError>,
    ) -> Result<Value, ActionError> {
        let (report, ending) = match report {
            Ok(report) => (report, watch.settle().await),
            Err(ActionError::Page(PageError::Blocked)) => {
                (Report::default(), watch.blocked_or_departed().await)
            }
            Err(error) if error.is_departure() => (Report::default(), Ending::Departed),
            Err(error) => {
                own.into_iter()
                    .for_each(|element| self.saw_in(&error, element));
                return Err(error);
            }
        };
        let mut outcome = json!({ "changed": report.changed });
        report.write(&mut outcome);
        if let Some(element) = own {
            self.saw(&element.document.host, &report.page_text());
        }
        let opens = self.describe(&watch, ending, own, &mut outcome).await;
        self.describe_new_tab(&watch, report.opens.or(opens).as_deref(), &mut outcome)
            .await;
        // Chrome lets the window open if the user has just clicked, or has allowed the site to.
        if let Some(fields) = outcome.as_object_mut()
            && report.limit == Some(Limit::Popup)
            && fields.contains_key("new_tab")
        {
            fields.shift_remove("note");
        }
        Ok(outcome)
    }

    /// The outcome of a scroll: the position, and the controls that it brought into view.
    pub async fn scrolled(&self, watch: Watch, mut position: Value) -> Result<Value, ActionError> {
        if let Some(fields) = position.as_object_mut() {
            fields.shift_remove("frame");
        }
        self.describe(&watch, watch.settle().await, None, &mut position)
            .await;
        Ok(position)
    }

    /// Returns the address of a pop-up that Chrome blocked meanwhile.
    async fn describe(
        &self,
        watch: &Watch,
        ending: Ending,
        own: Option<&Element>,
        outcome: &mut Value,
    ) -> Option<String> {
        let tab = watch.top.tab;
        let rebinding = |element: &Element| {
            if Some(element) == own {
                Rebinding::Keep
            } else {
                Rebinding::Retire
            }
        };
        let seen = match ending {
            Ending::Quiet => self.changes(watch, &rebinding).await,
            Ending::Departed => self.arrival(&watch.top, &rebinding).await,
            Ending::Blocked => Err(PageError::Blocked.into()),
        };
        let is_blocked = matches!(seen, Err(ActionError::Page(PageError::Blocked)));
        let seen = seen.unwrap_or_default();
        let mut note = |name: &str, value: Value| {
            outcome[name] = value;
            outcome["changed"] = true.into();
        };
        match tabs::get(tab.0).await.map(Tab::from) {
            Err(_) => note("closed", true.into()),
            Ok(now)
                if now.url != watch.url
                    || (ending == Ending::Departed
                        && (is_blocked || watch.top_has_left().await)) =>
            {
                self.agent.saw(&now.url, &now.title);
                note(
                    "navigated",
                    json!({ "url": address(&now.url), "title": clip(&now.title, 150) }),
                );
            }
            Ok(_) => {}
        }
        if is_blocked {
            note("dialog", UNANSWERED.into());
        } else if !seen.lines.is_empty() {
            note("elements", seen.lines.into());
            if let Some(cursor) = seen.next_cursor {
                note("next_cursor", cursor.into());
            }
        } else if !seen.unchanged {
            note("changed", true.into());
        }
        seen.opens
    }

    async fn changes(
        &self,
        watch: &Watch,
        rebinding: &dyn Fn(&Element) -> Rebinding,
    ) -> Result<Aftermath, ActionError> {
        let found = join_all(
            watch
                .documents
                .iter()
                .map(|d| d.call::<Changes>(&Request::Changes)),
        )
        .await;
        let mut listing = Listing::empty(&watch.top, Scope::Look);
        let (mut changed, mut opens) = (false, None);
        for (document, changes) in watch.documents.iter().zip(found) {
            let changes = match changes {
                Ok(changes) => changes,
                Err(error @ ActionError::Page(PageError::Blocked)) => return Err(error),
                Err(_) => continue,
            };
            opens = opens.or(changes.opens);
            changed |= changes.changed;
            match changes.lines {
                Some(lines) => listing.add(document, lines),
                None => return self.new_page(&watch.top, rebinding, opens).await,
            }
        }
        let mut sheet = Sheet::new(CHANGES_BYTES, rebinding);
        self.write(&mut listing, &mut sheet).await?;
        let (lines, next_cursor) = self.conclude(listing, sheet);
        Ok(Aftermath {
            unchanged: !changed,
            lines,
            next_cursor,
            opens,
        })
    }

    async fn new_page(
        &self,
        top: &Rc<Document>,
        rebinding: &dyn Fn(&Element) -> Rebinding,
        opens: Option<String>,
    ) -> Result<Aftermath, ActionError> {
        let look = self.look_at(top, rebinding).await?;
        Ok(Aftermath {
            unchanged: false,
            lines: look.elements,
            next_cursor: look.next_cursor,
            opens,
        })
    }

    /// A look at the page that the action led to.
    async fn arrival(
        &self,
        before: &Document,
        rebinding: &dyn Fn(&Element) -> Rebinding,
    ) -> Result<Aftermath, ActionError> {
        let tab = before.tab;
        if loaded(tab).await? == Load::Blocked {
            return Err(PageError::Blocked.into());
        }
        let top = Document::top(tab).await?;
        if top.id == before.id {
            frames_parsed(tab).await;
        }
        if self.let_render(&top).await == Ending::Blocked {
            return Err(PageError::Blocked.into());
        }
        self.new_page(&top, rebinding, None).await
    }

    async fn describe_new_tab(&self, watch: &Watch, link: Option<&str>, outcome: &mut Value) {
        let open = tabs::query(Query::default()).await.unwrap_or_default();
        let is_ours = |tab: &tabs::Tab| {
            let url = Tab::from(tab.clone()).url;
            // A tab that the user opened meanwhile starts on one of the browser's own pages.
            let is_page = url.is_empty() || url == "about:blank" || Host::of_url(&url).is_some();
            !watch.tabs.contains(&tab.id) && is_page
        };
        let opened = match (
            open.into_iter().find(is_ours),
            link.filter(|url| Host::of_url(url).is_some()),
        ) {
            (Some(tab), _) => Some((
                tab.id,
                link.is_some() || tab.opener_tab_id == Some(watch.top.tab.0),
            )),
            (None, Some(url)) => tabs::create(url).await.ok().map(|tab| (tab.id, true)),
            (None, None) => None,
        };
        let Some((id, by_the_action)) = opened else {
            return;
        };
        if by_the_action {
            self.memory().opened.insert(TabId(id));
        }
        if loaded(TabId(id)).await.is_ok()
            && let Ok(tab) = tabs::get(id).await
        {
            outcome["new_tab"] = self.report(&tab.into());
            outcome["changed"] = true.into();
        }
    }
}
