//! The actions on tabs: list, switch, open, navigate and close.

use actions::{
    ArgumentError, Deed, Host, Permit, TabId, TabSummary, Traversal, Verdict,
    outline::{address, clip},
    parameters::{CloseTab, Navigate, OpenTab, SwitchTab},
};
use chrome::{
    tabs::{self, Status},
    timer::within,
};
use serde_json::{Value, json};

use crate::{
    ActionError, Fault, PageError, Panel,
    clock::{Deadline, pause},
    context::{Tab, active_tab, open_tabs},
    document::Document,
    injection::{PROMPT, Request},
    loading::{Load, loaded},
    outcome::UNANSWERED,
    run::Run,
    watch::Ending,
};

const MAX_TABS: usize = 200;

impl<P: Panel> Run<'_, P> {
    pub async fn list_tabs(&self) -> Result<Value, ActionError> {
        self.log_read(None);
        let (open, active) = futures::join!(open_tabs(), active_tab());
        let describe = |tab: &Tab| {
            if let Some(host) = Host::of_url(&tab.url) {
                self.saw(&host, &format!("{} {}", tab.url, tab.title));
                self.memory().gate.provenance.saw_link(&tab.url);
            }
            self.memory().shown_tabs.insert(tab.id);
            let mut described = describe(tab);
            if active.as_ref().is_some_and(|active| active.id == tab.id) {
                described["active"] = true.into();
            }
            described
        };
        let mut result =
            json!({ "tabs": open.iter().take(MAX_TABS).map(describe).collect::<Value>() });
        if open.len() > MAX_TABS {
            result["not_listed"] = (open.len() - MAX_TABS).into();
        }
        Ok(result)
    }

    pub async fn switch_tab(&self, call: SwitchTab) -> Result<Value, ActionError> {
        let tab = self.summary(call.tab_id).await?;
        self.log_read(Host::of_url(&tab.url).as_ref());
        let shown = Tab::from(tabs::activate(tab.id.0).await?);
        self.memory().tab = Some(tab.id);
        let mut result = self.report(&shown);
        self.show_page(tab.id, &mut result).await;
        Ok(result)
    }

    pub async fn open_tab(&self, call: OpenTab) -> Result<Value, ActionError> {
        self.browse(
            self.pass_gate(Deed::OpenTab {
                url: web_url(&call.url)?,
            })
            .await?,
        )
        .await
    }

    pub async fn navigate(&self, call: Navigate) -> Result<Value, ActionError> {
        let tab = self.summary(self.tab(call.tab_id)?).await?;
        let deed = match (call.url, call.to) {
            (Some(url), None) => Deed::Navigate {
                tab,
                url: web_url(&url)?,
            },
            (None, Some(to)) => Deed::Traverse { tab, to },
            _ => return Err(ArgumentError::invalid("", "either `url` or `to`").into()),
        };
        self.browse(self.pass_gate(deed).await?).await
    }

    pub async fn close_tab(&self, call: CloseTab) -> Result<Value, ActionError> {
        let tab = self.summary(call.tab_id).await?;
        self.browse(self.pass_gate(Deed::CloseTab { tab }).await?)
            .await
    }

    /// A tab that the agent may act on: any but the browser's and extensions' own pages.
    async fn summary(&self, id: TabId) -> Result<TabSummary, PageError> {
        let Tab { url, title, .. } = tabs::get(id.0).await?.into();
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
            opened_here: self.memory().opened.contains(&id),
        })
    }

    async fn browse(&self, permit: Permit) -> Result<Value, ActionError> {
        let deed = permit.deed();
        if let Deed::Navigate { tab, .. } | Deed::Traverse { tab, .. } | Deed::CloseTab { tab } =
            deed
            && !tab.opened_here
            && self.summary(tab.id).await?.url != tab.url
        {
            self.log(deed.host(), Verdict::TargetChanged);
            return Err(Fault::TargetChanged.into());
        }
        let tab = match deed {
            Deed::OpenTab { url } => {
                let tab = TabId(tabs::create(url).await?.id);
                let mut memory = self.memory();
                memory.opened.insert(tab);
                memory.tab = Some(tab);
                tab
            }
            Deed::Navigate { tab, url } => TabId(tabs::navigate(tab.id.0, url).await?.id),
            Deed::Traverse { tab, to } => traverse(tab, *to).await.map(|()| tab.id)?,
            Deed::CloseTab { tab } => return self.close(tab).await,
            _ => return Err(ActionError::Declined),
        };
        let mut load = loaded(tab).await?;
        if let Some(host) = deed.host() {
            self.memory().gate.provenance.visit(host);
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
        let mut result = self.report(&tabs::get(tab.0).await?.into());
        if load != Load::Blocked {
            self.show_page(tab, &mut result).await;
        }
        match load {
            Load::Done => {}
            Load::Slow => result["note"] = "The page is still loading.".into(),
            Load::Blocked => result["dialog"] = UNANSWERED.into(),
        }
        Ok(result)
    }

    async fn close(&self, tab: &TabSummary) -> Result<Value, ActionError> {
        within(PROMPT, tabs::remove(tab.id.0))
            .await
            .ok_or(PageError::Blocked)??;
        let mut memory = self.memory();
        if memory.tab == Some(tab.id) {
            memory.tab = memory.first_tab;
        }
        Ok(json!({ "closed": tab.id, "host": Host::of_url(&tab.url) }))
    }

    /// A tab as a result shows it.
    pub fn report(&self, tab: &Tab) -> Value {
        self.agent.saw(&tab.url, &tab.title);
        self.memory().shown_tabs.insert(tab.id);
        describe(tab)
    }
}

fn describe(tab: &Tab) -> Value {
    json!({ "tab_id": tab.id, "url": address(&tab.url), "title": clip(&tab.title, 150) })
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

async fn traverse(tab: &TabSummary, to: Traversal) -> Result<(), ActionError> {
    let before = Document::greet(tab.id).await.map(|(top, _)| top);
    match (to, &before) {
        (_, Err(PageError::Blocked)) => return Err(PageError::Blocked.into()),
        (Traversal::Reload, _) => return Ok(tabs::reload(tab.id.0).await?),
        // The tabs API skips pages that no person has touched, as the Back button does.
        (_, Ok(top)) => _ = top.call::<()>(&Request::Traverse { to }).await,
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
