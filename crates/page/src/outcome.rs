//! Says what an action did to its tab.

use std::rc::Rc;

use actions::{
    Host, Rebinding, TabId,
    dialog::{self, Dialog},
    outline::{CHANGES_BYTES, Lines, address, clip},
    output::{Arrival, Outcome, ScrollPosition, TabInfo},
};
use chrome::tabs::{self, Query};
use futures::future::join_all;
use page_protocol::{Changes, Limit, Report, Request};
use session::Tab;

use crate::{
    document::{Document, Element},
    error::{ActionError, PageError},
    executor::Executor,
    listing::{Listing, Scope},
    loading::{Load, UNANSWERED, frames_parsed, loaded},
    opening::was_opened_here,
    outlining::Draft,
    report::{quotations, state_of},
    tabs::{info_of, summarized},
    watch::{Ending, Watch},
};

/// What a tab shows after an action.
#[derive(Default)]
struct Seen {
    unchanged: bool,
    lines: Lines,
    next_cursor: Option<String>,
    stirred: Stirred,
}

/// What a page tried to open outside itself.
#[derive(Default)]
struct Stirred {
    /// The address of a pop-up that Chrome blocked.
    opens: Option<String>,
    dialogs: Vec<Dialog>,
}

impl Executor<'_> {
    /// Waits for the page to settle, and describes what the action did. A result that was lost
    /// to a navigation or a dialog is an outcome like any other: the action is never repeated.
    pub async fn outcome(
        &self,
        watch: Watch,
        own: Option<&Element>,
        report: Result<Report, ActionError>,
    ) -> Result<Outcome, ActionError> {
        let (report, ending) = match report {
            Ok(report) => (report, watch.settle().await),
            Err(ActionError::Page(PageError::Blocked)) => {
                (Report::default(), watch.blocked_or_departed().await)
            }
            Err(error) if error.is_departure() => (Report::default(), Ending::Departed),
            Err(error) => {
                let Some(element) = own else {
                    return Err(error);
                };
                self.saw_in(&error, element);
                return Err(self.with_dialogs(error, element).await);
            }
        };
        let mut outcome = Outcome {
            changed: report.changed,
            state: state_of(&report),
            ..Outcome::default()
        };
        if let Some(element) = own {
            self.saw(&element.document.host, &quotations(&report));
        }
        let Stirred { opens, dialogs } = self.describe(&watch, ending, own, &mut outcome).await;
        let dialogs = if dialogs.is_empty() {
            report.dialogs
        } else {
            dialogs
        };
        if let Some(element) = own {
            self.note_dialogs(element, &dialogs);
        }
        outcome.dialog = outcome.dialog.or(dialog::told(&dialogs));
        if let Some(element) = own.filter(|_| ending == Ending::Quiet) {
            self.memory().acted_on = Some(element.document.clone());
            // An address that is still loading may yet turn out to be a page.
            if !watch.is_loading().await {
                outcome.downloads = self.downloads_of(&element.document).await;
            }
        }
        self.describe_new_tab(&watch, report.opens.or(opens).as_deref(), &mut outcome)
            .await;
        outcome.changed |= !outcome.downloads.is_empty();
        // Chrome lets the window open if the user has just clicked, or has allowed the site to.
        if report.limit == Some(Limit::Popup) && outcome.new_tab.is_some() {
            outcome.state.note = None;
        }
        Ok(outcome)
    }

    /// The outcome of a scroll: the position, and the controls that it brought into view.
    pub async fn scrolled(&self, watch: Watch, position: ScrollPosition, changed: bool) -> Outcome {
        let mut outcome = Outcome {
            position: Some(position),
            changed,
            ..Outcome::default()
        };
        let stirred = self
            .describe(&watch, watch.settle().await, None, &mut outcome)
            .await;
        outcome.dialog = outcome.dialog.or(dialog::told(&stirred.dialogs));
        outcome
    }

    /// A tab as a result shows it.
    pub fn report(&self, tab: &Tab) -> TabInfo {
        self.saw_page(&tab.url, &tab.title);
        self.call.tabs().shown.insert(tab.id);
        info_of(tab)
    }

    async fn describe(
        &self,
        watch: &Watch,
        ending: Ending,
        own: Option<&Element>,
        outcome: &mut Outcome,
    ) -> Stirred {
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
        match tabs::get(tab.0).await.map(summarized) {
            Err(_) => outcome.closed = true,
            Ok(now)
                if now.url != watch.url
                    || (ending == Ending::Departed
                        && (is_blocked || watch.top_has_left().await)) =>
            {
                self.saw_page(&now.url, &now.title);
                outcome.navigated = Some(Arrival {
                    url: address(&now.url),
                    title: clip(&now.title, 150),
                });
            }
            Ok(_) => {}
        }
        outcome.dialog = is_blocked.then(|| UNANSWERED.into());
        if !seen.lines.0.is_empty() {
            (outcome.elements, outcome.next_cursor) = (Some(seen.lines), seen.next_cursor);
        }
        outcome.changed |= !seen.unchanged
            || outcome.closed
            || outcome.navigated.is_some()
            || outcome.elements.is_some();
        seen.stirred
    }

    async fn changes(
        &self,
        watch: &Watch,
        rebinding: &dyn Fn(&Element) -> Rebinding,
    ) -> Result<Seen, ActionError> {
        let found = join_all(
            watch
                .documents
                .iter()
                .map(|d| d.call::<Changes>(&Request::Changes)),
        )
        .await;
        let mut listing = Listing::empty(&watch.top, Scope::Look);
        let (mut changed, mut stirred) = (false, Stirred::default());
        for (document, changes) in watch.documents.iter().zip(found) {
            let changes = match changes {
                Ok(changes) => changes,
                Err(error @ ActionError::Page(PageError::Blocked)) => return Err(error),
                Err(_) => continue,
            };
            stirred.opens = stirred.opens.or(changes.opens);
            changes
                .dialogs
                .iter()
                .for_each(|it| self.saw(&document.host, &it.message));
            stirred.dialogs.extend(changes.dialogs);
            changed |= changes.changed;
            match changes.lines {
                Some(lines) => listing.add(document, lines),
                None => return self.new_page(&watch.top, rebinding, stirred).await,
            }
        }
        let mut draft = Draft::new(CHANGES_BYTES, rebinding);
        self.write(&mut listing, &mut draft).await?;
        let (lines, next_cursor) = self.conclude(listing, draft);
        Ok(Seen {
            unchanged: !changed,
            lines,
            next_cursor,
            stirred,
        })
    }

    async fn new_page(
        &self,
        top: &Rc<Document>,
        rebinding: &dyn Fn(&Element) -> Rebinding,
        stirred: Stirred,
    ) -> Result<Seen, ActionError> {
        let look = self.look_at(top, rebinding).await?;
        Ok(Seen {
            unchanged: false,
            lines: look.elements.unwrap_or_default(),
            next_cursor: look.next_cursor,
            stirred,
        })
    }

    /// A look at the page that the action led to.
    async fn arrival(
        &self,
        before: &Document,
        rebinding: &dyn Fn(&Element) -> Rebinding,
    ) -> Result<Seen, ActionError> {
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
        self.new_page(&top, rebinding, Stirred::default()).await
    }

    async fn describe_new_tab(&self, watch: &Watch, link: Option<&str>, outcome: &mut Outcome) {
        let open = tabs::query(Query::default()).await.unwrap_or_default();
        let is_ours = |tab: &tabs::Tab| {
            let url = summarized(tab.clone()).url;
            // A tab that the user opened meanwhile starts on one of the browser's own pages.
            let is_page = url.is_empty() || url == "about:blank" || Host::of_url(&url).is_some();
            !watch.tabs.contains(&tab.id) && is_page && !was_opened_here(tab.id)
        };
        let opened = match (
            open.into_iter().find(is_ours),
            link.filter(|url| Host::of_url(url).is_some()),
        ) {
            (Some(tab), _) => Some((
                tab.id,
                link.is_some() || tab.opener_tab_id == Some(watch.top.tab.0),
            )),
            (None, Some(url)) => self.open(url).await.ok().map(|tab| (tab.0, true)),
            (None, None) => None,
        };
        let Some((id, by_the_action)) = opened else {
            return;
        };
        if by_the_action {
            self.call.tabs().opened.insert(TabId(id));
        }
        let load = loaded(TabId(id)).await;
        let tab = tabs::get(id).await.ok();
        // Chrome closes a new tab whose address is a download, but only a moment after it has loaded.
        let shows_page = tab
            .as_ref()
            .is_some_and(|it| Host::of_url(&it.url).is_some());
        if let Some(url) =
            link.filter(|_| !shows_page && !matches!(load, Ok(Load::Slow | Load::Blocked)))
            && let Some(download) = self.download_at(url, Some(&watch.top.host)).await
        {
            outcome.downloads.push(download);
        } else if let Some(tab) = tab {
            outcome.new_tab = Some(self.report(&summarized(tab)));
            outcome.changed = true;
        }
    }
}
