//! Watches a tab while an action runs, and says what happened.

use std::{collections::HashSet, rc::Rc, time::Duration};

use actions::{
    Host, Rebinding, TabId, Target,
    outline::{CHANGES_BYTES, address, clip},
};
use chrome::tabs::{self, Query, Status};
use futures::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    ActionError, PageError, Panel,
    browsing::loaded,
    clock::{Deadline, pause},
    context::Tab,
    document::{Document, Element},
    injection::Request,
    listing::{Listing, Scan, Sheet},
    run::Run,
};

const QUIET_MILLISECONDS: f64 = 100.0;
const SETTLE: Duration = Duration::from_millis(2_700);
/// How long a server may take to answer a navigation that the action began.
const DEPARTURE: Duration = Duration::from_secs(10);
const MAX_WATCHED_FRAMES: usize = 12;

/// What the in-page executor read back.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Report {
    /// The control's own state changed, which no observer of the DOM would see.
    pub changed: bool,
    pub value: Option<String>,
    pub checked: Option<bool>,
    /// The options of a native list, whose pop-up a click cannot open.
    pub options: Option<Vec<String>>,
    pub limit: Option<Limit>,
    /// A link that should have opened in a new tab, which Chrome may have blocked as a pop-up.
    pub opens: Option<String>,
}

/// Something that only real input could have done.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    FilePicker,
    CssHover,
    Canvas,
}

#[derive(Deserialize)]
struct Activity {
    idle: f64,
    leaving: bool,
}

#[derive(Deserialize)]
struct Changes {
    changed: bool,
    controls: Scan,
    texts: Vec<String>,
}

pub struct Watch {
    top: Rc<Document>,
    /// The top document first.
    documents: Vec<Rc<Document>>,
    tabs: HashSet<i32>,
    url: String,
    settled_by: Deadline,
}

#[derive(Clone, Copy)]
enum Ending {
    Quiet,
    Blocked,
    /// A watched document was replaced.
    Departed,
}

impl Report {
    pub fn write(&self, outcome: &mut Value) {
        let note = self.limit.map(|limit| match limit {
            Limit::FilePicker => "The page wants to open a file picker, which needs a real click; ask the user to choose the file.",
            Limit::CssHover => "What this reveals is shown by CSS :hover alone, which needs a real pointer; ask the user to hover over it.",
            Limit::Canvas => "This is a canvas, whose content cannot be seen and may need real input; ask the user to do this step.",
        });
        let fields = [
            ("value", json!(self.value)),
            ("checked", json!(self.checked)),
            ("options", json!(self.options)),
            ("note", json!(note)),
        ];
        for (name, value) in fields.into_iter().filter(|(_, value)| !value.is_null()) {
            outcome[name] = value;
        }
    }

    pub fn page_text(&self) -> String {
        self.value
            .iter()
            .chain(self.options.iter().flatten())
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join("\n")
    }
}

pub fn name_target(outcome: &mut Value, target: &Target) {
    outcome["target"] = json!({ "role": target.role, "name": target.name });
    if !target.context.is_empty() {
        outcome["target"]["context"] = json!(target.context);
    }
    if target.facts.secret.is_some() {
        outcome["target"]["secret"] = true.into();
    }
    outcome["host"] = json!(target.host);
}

impl<P: Panel> Run<'_, P> {
    /// Starts watching the document that is acted on, those around it, and other listed frames.
    pub async fn watch(&self, acted_on: &Rc<Document>) -> Result<Watch, ActionError> {
        let mut documents: Vec<_> = acted_on.lineage().cloned().collect();
        documents.reverse();
        let top = documents.first().unwrap_or(acted_on).clone();
        // A prompt call first, so that a dialog is not mistaken for a long walk.
        top.call::<Value>(&Request::Hello).await?;
        let others: Vec<_> = (self.memory().frames.iter().rev())
            .filter(|frame| {
                frame.lineage().any(|d| d.id == top.id)
                    && documents.iter().all(|d| d.id != frame.id)
            })
            .take(MAX_WATCHED_FRAMES)
            .cloned()
            .collect();
        let answers = join_all(
            others
                .iter()
                .map(|frame| frame.call::<Value>(&Request::Hello)),
        )
        .await;
        for (frame, answer) in others.into_iter().zip(answers) {
            match answer {
                Ok(_) => documents.push(frame),
                Err(_) => self.memory().frames.retain(|known| known.id != frame.id),
            }
        }
        documents.iter().for_each(|document| self.touch(document));
        join_all(documents.iter().map(|d| d.call::<()>(&Request::Watch)))
            .await
            .into_iter()
            .next()
            .transpose()?;
        let open = tabs::query(Query::default()).await?;
        let url = open
            .iter()
            .find(|tab| tab.id == top.tab.0)
            .ok_or(PageError::Closed)?
            .url
            .clone();
        let tabs = open.iter().map(|tab| tab.id).collect();
        Ok(Watch {
            top,
            documents,
            tabs,
            url,
            settled_by: Deadline::after(SETTLE),
        })
    }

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
        self.describe(&watch, ending, own, &mut outcome).await;
        self.describe_new_tab(&watch, report.opens.as_deref(), &mut outcome)
            .await;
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

    /// Gives a page that has just loaded the time to draw itself.
    pub async fn let_render(&self, top: &Rc<Document>) {
        self.touch(top);
        let (documents, settled_by) = (vec![top.clone()], Deadline::after(SETTLE / 2));
        Watch {
            top: top.clone(),
            documents,
            tabs: HashSet::new(),
            url: top.url.clone(),
            settled_by,
        }
        .settle()
        .await;
    }

    async fn describe(
        &self,
        watch: &Watch,
        ending: Ending,
        own: Option<&Element>,
        outcome: &mut Value,
    ) {
        let tab = watch.top.tab;
        let rebinding = |element: &Element| {
            if Some(element) == own {
                Rebinding::Keep
            } else {
                Rebinding::Retire
            }
        };
        let sheet = Sheet::new(CHANGES_BYTES, &rebinding);
        let seen = match ending {
            Ending::Quiet => self.changes(watch, sheet).await,
            Ending::Departed => self
                .arrival(tab, sheet)
                .await
                .map(|lines| (true, lines))
                .or(Ok((true, String::new()))),
            Ending::Blocked => {
                outcome["dialog"] = "A native dialog (alert, confirm or prompt) seems to be open and blocks the page; ask the user to answer it.".into();
                Ok((true, String::new()))
            }
        };
        let (changed, lines) = seen.unwrap_or((true, String::new()));
        let mut note = |name: &str, value: Value| {
            outcome[name] = value;
            outcome["changed"] = true.into();
        };
        match tabs::get(tab.0).await.map(Tab::from) {
            Err(_) => note("closed", true.into()),
            Ok(now)
                if now.url != watch.url
                    || (matches!(ending, Ending::Departed) && watch.top_has_left().await) =>
            {
                self.agent.saw(&now.url, &now.title);
                note(
                    "navigated",
                    json!({ "url": address(&now.url), "title": clip(&now.title, 150) }),
                );
            }
            Ok(_) => {}
        }
        if !lines.is_empty() {
            note("elements", lines.into());
        } else if changed {
            note("changed", true.into());
        }
    }

    async fn changes(
        &self,
        watch: &Watch,
        mut sheet: Sheet<'_>,
    ) -> Result<(bool, String), ActionError> {
        let found = join_all(
            watch
                .documents
                .iter()
                .map(|d| d.call::<Changes>(&Request::Changes)),
        )
        .await;
        let (mut listing, mut changed) = (Listing::empty(&watch.top, None), false);
        for (document, changes) in watch.documents.iter().zip(found) {
            let Ok(changes) = changes else { continue };
            changed |= changes.changed;
            listing.add(document, changes.controls);
            for text in changes
                .texts
                .iter()
                .filter(|text| sheet.outline.text("text", text))
            {
                self.saw(&document.host, text);
            }
        }
        self.write(&mut listing, &mut sheet).await?;
        Ok((changed, listing.finish(sheet.outline)))
    }

    /// The start of the outline of the page that the action led to.
    async fn arrival(&self, tab: TabId, mut sheet: Sheet<'_>) -> Result<String, ActionError> {
        loaded(tab).await?;
        let top = Document::top(tab).await?;
        self.let_render(&top).await;
        let mut listing = Listing::of(&top, None).await?;
        self.write(&mut listing, &mut sheet).await?;
        Ok(listing.finish(sheet.outline))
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

impl Watch {
    async fn settle(&self) -> Ending {
        let departure = Deadline::after(DEPARTURE);
        loop {
            let (mut idle, mut leaving) = (f64::MAX, false);
            for activity in join_all(
                self.documents
                    .iter()
                    .map(|d| d.call::<Activity>(&Request::Activity)),
            )
            .await
            {
                match activity {
                    Ok(activity) => {
                        (idle, leaving) = (idle.min(activity.idle), leaving || activity.leaving)
                    }
                    Err(error) if error.is_departure() => return Ending::Departed,
                    Err(_) => return self.blocked_or_departed().await,
                }
            }
            let is_quiet = idle >= QUIET_MILLISECONDS || self.settled_by.has_passed();
            if is_quiet && !(leaving && !departure.has_passed() && self.is_loading().await) {
                // A navigation may have committed between the two questions.
                return if leaving && self.top_has_left().await {
                    Ending::Departed
                } else {
                    Ending::Quiet
                };
            }
            pause((QUIET_MILLISECONDS - idle).clamp(20.0, QUIET_MILLISECONDS) as u64).await;
        }
    }

    /// A call also goes unanswered when its document is frozen on the way out.
    async fn blocked_or_departed(&self) -> Ending {
        match tabs::get(self.top.tab.0).await {
            Ok(tab) if tab.url == self.url => Ending::Blocked,
            _ => Ending::Departed,
        }
    }

    async fn is_loading(&self) -> bool {
        tabs::get(self.top.tab.0)
            .await
            .is_ok_and(|tab| tab.status == Status::Loading)
    }

    async fn top_has_left(&self) -> bool {
        !Document::greet(self.top.tab)
            .await
            .is_ok_and(|(top, _)| top.id == self.top.id)
    }
}
