//! The actions on tabs: list, switch, open, navigate and close.

use std::rc::Rc;

use actions::{
    ArgumentError, Host, Operation, Output, Permit, TabId, TabSummary, Traversal,
    outline::address,
    output::{Download, PageOutline, TabInfo, TabList},
    parameters::{CloseTab, Navigate, OpenTab, SwitchTab},
};
use chrome::{
    tabs::{self, Status},
    timer::within,
};
use page_protocol::{Fault, Move, Request};
use session::{Tab, ToolError};

use crate::{
    access,
    clock::{Deadline, pause},
    document::Document,
    error::{ActionError, PageError},
    executor::Executor,
    injection::PROMPT,
    loading::{Load, UNANSWERED, loaded},
    tabs::{active_tab, info_of, open_tabs, summarized},
    watch::Ending,
};

const MAX_TABS: usize = 200;

impl Executor<'_> {
    pub async fn list_tabs(&self) -> Result<Output, ActionError> {
        let (open, active) = futures::join!(open_tabs(), active_tab());
        let describe = |tab: &Tab| {
            if let Some(host) = Host::of_url(&tab.url) {
                self.saw(&host, &format!("{} {}", tab.url, tab.title));
                self.call.provenance().saw_link(&tab.url);
            }
            self.call.tabs().shown.insert(tab.id);
            TabInfo {
                active: active.as_ref().is_some_and(|active| active.id == tab.id),
                ..info_of(tab)
            }
        };
        Ok(Output::Tabs(TabList {
            tabs: open.iter().take(MAX_TABS).map(describe).collect(),
            not_listed: open.len().checked_sub(MAX_TABS).filter(|count| *count > 0),
        }))
    }

    pub async fn switch_tab(&self, call: SwitchTab) -> Result<Output, ActionError> {
        let tab = self.summary(call.tab_id).await?;
        Host::of_url(&tab.url).inspect(|host| self.call.is_at(host));
        let shown = summarized(match self.may_show(tab.id) {
            true => tabs::activate(tab.id.0).await?,
            false => tabs::get(tab.id.0).await?,
        });
        self.call.tabs().current = Some(tab.id);
        let mut result = self.moved_to(&shown);
        self.show_page(tab.id, &mut result).await;
        Ok(Output::Outline(result))
    }

    pub async fn open_tab(&self, call: OpenTab) -> Result<Output, ActionError> {
        self.browse(
            self.permit(Operation::OpenTab {
                url: web_url(&call.url)?,
            })
            .await?,
        )
        .await
    }

    pub async fn navigate(&self, call: Navigate) -> Result<Output, ActionError> {
        let tab = self.summary(self.call.tab(call.tab_id)?).await?;
        let operation = match (call.url, call.to) {
            (Some(url), None) => Operation::Navigate {
                tab,
                url: web_url(&url)?,
            },
            (None, Some(to)) => Operation::Traverse { tab, to },
            _ => return Err(ArgumentError::invalid("", "either `url` or `to`").into()),
        };
        self.browse(self.permit(operation).await?).await
    }

    pub async fn close_tab(&self, call: CloseTab) -> Result<Output, ActionError> {
        let tab = self.summary(call.tab_id).await?;
        self.browse(self.permit(Operation::CloseTab { tab }).await?)
            .await
    }

    /// A tab that the agent may act on: any but the browser's and extensions' own pages.
    async fn summary(&self, id: TabId) -> Result<TabSummary, PageError> {
        let Tab { url, title, .. } = summarized(tabs::get(id.0).await?);
        let is_blank = ["about:blank", "chrome://newtab", "chrome://new-tab-page"]
            .iter()
            .any(|blank| url.starts_with(blank));
        if Host::of_url(&url).is_none() && !is_blank {
            return Err(PageError::Protected);
        }
        Ok(TabSummary {
            id,
            url,
            title,
            opened_here: self.call.tabs().opened.contains(&id),
        })
    }

    async fn browse(&self, permit: Permit) -> Result<Output, ActionError> {
        let operation = permit.operation();
        if let Operation::Navigate { tab, .. }
        | Operation::Traverse { tab, .. }
        | Operation::CloseTab { tab } = operation
            && !tab.opened_here
            && self.summary(tab.id).await?.url != tab.url
        {
            return Err(Fault::TargetChanged.into());
        }
        let current = self.current_tab();
        let before = match operation {
            Operation::Navigate { tab, .. } => Document::greet(tab.id).await.ok(),
            _ => None,
        };
        let tab = match operation {
            Operation::OpenTab { url } => {
                let tab = self.open(url).await?;
                self.call.tabs().current = Some(tab);
                tab
            }
            Operation::Navigate { tab, url } => TabId(tabs::navigate(tab.id.0, url).await?.id),
            Operation::Traverse { tab, to } => {
                traverse(tab, *to, &permit).await.map(|()| tab.id)?
            }
            Operation::CloseTab { tab } => return self.close(tab).await,
            _ => return Err(ToolError::Declined.into()),
        };
        let load = loaded(tab).await;
        let downloads = self
            .download_in_place_of_page(operation, tab, before.map(|it| it.0), &load)
            .await;
        if let (Operation::OpenTab { url }, false) = (operation, downloads.is_empty()) {
            // Chrome has closed the tab, or left it blank.
            _ = tabs::remove(tab.0).await;
            self.call.tabs().current = current;
            let url = address(url);
            return Ok(Output::Outline(PageOutline {
                url,
                downloads,
                ..PageOutline::default()
            }));
        }
        let mut load = load?;
        if let Some(host) = operation.host() {
            self.call.provenance().visit(host);
        }
        if load != Load::Blocked {
            match Document::greet(tab).await {
                Err(PageError::NotLoaded) => return Err(PageError::NotLoaded.into()),
                Err(PageError::Blocked) => load = Load::Blocked,
                Ok((top, _)) if self.let_render(&top).await == Ending::Blocked => {
                    load = Load::Blocked
                }
                _ => {}
            }
        }
        let mut result = self.moved_to(&summarized(tabs::get(tab.0).await?));
        if load != Load::Blocked && downloads.is_empty() {
            self.show_page(tab, &mut result).await;
        }
        result.downloads = downloads;
        match load {
            Load::Done => {}
            Load::Slow => result.note = Some("The page is still loading.".into()),
            Load::Blocked => result.dialog = Some(UNANSWERED.into()),
        }
        Ok(Output::Outline(result))
    }

    /// A tab that has loaded an address and does not show it may have saved it.
    async fn download_in_place_of_page(
        &self,
        operation: &Operation,
        tab: TabId,
        before: Option<Rc<Document>>,
        load: &Result<Load, PageError>,
    ) -> Vec<Download> {
        let shown = tabs::get(tab.0)
            .await
            .map(|tab| tab.url)
            .unwrap_or_default();
        let url = match (operation, load) {
            (_, Ok(Load::Slow | Load::Blocked)) => return Vec::new(),
            (Operation::OpenTab { url }, _) if Host::of_url(&shown).is_none() => url,
            (Operation::Navigate { tab, url }, _) if tab.url == shown && *url != shown => url,
            _ => return Vec::new(),
        };
        if let Operation::Navigate { .. } = operation {
            // A redirect may have led back to the same address, but not to the same document.
            let now = Document::greet(tab)
                .await
                .ok()
                .map(|(top, _)| top.id.clone());
            if now != before.map(|top| top.id.clone()) {
                return Vec::new();
            }
        }
        if !access::is_allowed(url).await {
            // The file is saved either way, and is named even if it may not be read.
            _ = self.ask_for_access(&access::origin_of(url)).await;
        }
        Vec::from_iter(self.download_at(url, None).await)
    }

    async fn close(&self, tab: &TabSummary) -> Result<Output, ActionError> {
        within(PROMPT, tabs::remove(tab.id.0))
            .await
            .ok_or(PageError::Blocked)??;
        let mut known = self.call.tabs();
        if known.current == Some(tab.id) {
            known.current = known.first;
        }
        Ok(Output::Closed {
            closed: tab.id,
            host: Host::of_url(&tab.url),
        })
    }

    pub fn moved_to(&self, tab: &Tab) -> PageOutline {
        let TabInfo {
            tab_id, url, title, ..
        } = self.report(tab);
        PageOutline {
            tab_id: Some(tab_id),
            url,
            title,
            ..PageOutline::default()
        }
    }
}

/// The URL as the browser will read it, so that the gate judges what is really loaded.
fn web_url(given: &str) -> Result<String, ArgumentError> {
    let given = given.trim();
    let parse = |text: &str| {
        web_sys::Url::new(text)
            .ok()
            .map(|url| url.href())
            .filter(|url| Host::of_url(url).is_some())
    };
    let with_scheme = || {
        let authority = given.split(['/', '?', '#']).next()?;
        let host: Host = authority.parse().ok()?;
        let is_local =
            host.name() == "localhost" || host.name().parse::<std::net::Ipv4Addr>().is_ok();
        let is_name = host.name().trim_matches('.').contains('.');
        (is_local || is_name).then(|| {
            parse(&format!(
                "{}://{given}",
                if is_local { "http" } else { "https" }
            ))
        })?
    };
    parse(given)
        .or_else(with_scheme)
        .ok_or_else(|| ArgumentError::invalid("url", "a whole http or https URL"))
}

async fn traverse(tab: &TabSummary, to: Traversal, permit: &Permit) -> Result<(), ActionError> {
    let request = Request::Traverse(Move::of(permit).ok_or(ToolError::Declined)?);
    let before = Document::greet(tab.id).await.map(|(top, _)| top);
    match (to, &before) {
        (_, Err(PageError::Blocked)) => return Err(PageError::Blocked.into()),
        (Traversal::Reload, _) => return Ok(tabs::reload(tab.id.0).await?),
        // The tabs API skips pages that no person has touched, as the Back button does.
        (_, Ok(top)) => _ = top.call::<()>(&request).await,
        (Traversal::Back, _) => tabs::go_back(tab.id.0)
            .await
            .map_err(|_| ActionError::NoHistory)?,
        (Traversal::Forward, _) => tabs::go_forward(tab.id.0)
            .await
            .map_err(|_| ActionError::NoHistory)?,
    }
    let deadline = Deadline::after(PROMPT);
    while !deadline.has_passed() {
        let now = tabs::get(tab.id.0).await?;
        if now.url != tab.url || now.status == Status::Loading {
            return Ok(());
        }
        pause(20).await;
    }
    let after = Document::greet(tab.id).await.map(|(top, _)| top.id.clone());
    if after == before.map(|top| top.id.clone()) {
        Err(ActionError::NoHistory)
    } else {
        Ok(())
    }
}
