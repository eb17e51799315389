//! The open tabs, and the one in front of the user.

use actions::{
    Host, TabId,
    outline::{address, clip},
    output::TabInfo,
};
use chrome::tabs::{self, Query};
use session::Tab;

/// Until its first page commits, a tab has only the address that it is on its way to.
pub(crate) fn summarized(tab: tabs::Tab) -> Tab {
    let url = if tab.url.is_empty() {
        tab.pending_url.unwrap_or_default()
    } else {
        tab.url
    };
    Tab {
        id: TabId(tab.id),
        url,
        title: tab.title,
    }
}

pub(crate) fn info_of(tab: &Tab) -> TabInfo {
    TabInfo {
        tab_id: tab.id,
        url: address(&tab.url),
        title: clip(&tab.title, 150),
        active: false,
    }
}

/// The page in front of the user. When the panel's own page is in a tab, that is the web page
/// that they looked at last.
pub async fn active_tab() -> Option<Tab> {
    let in_front = Query {
        active: Some(true),
        current_window: Some(true),
        ..Query::default()
    };
    let (own, active) = futures::join!(tabs::current(), tabs::query(in_front));
    let active = active.ok()?.into_iter().next();
    match own.ok().flatten() {
        Some(own) if active.as_ref().is_none_or(|active| active.id == own.id) => last_seen().await,
        _ => active,
    }
    .map(summarized)
}

/// The same for the worker, which belongs to no window.
pub async fn front_tab() -> Option<TabId> {
    let in_front = Query {
        active: Some(true),
        window_id: Some(chrome::windows::last_focused_id().await.ok()?),
        ..Query::default()
    };
    let active = tabs::query(in_front).await.ok()?.pop();
    match active.filter(|tab| !tab.url.starts_with(&chrome::runtime::url(""))) {
        Some(active) => Some(active),
        None => last_seen().await,
    }
    .map(|tab| TabId(tab.id))
}

/// Brings a tab and its window to the front, if it is still open.
pub async fn show(tab: TabId) {
    if let Ok(shown) = tabs::activate(tab.0).await {
        _ = chrome::windows::focus(shown.window_id).await;
    }
}

async fn last_seen() -> Option<tabs::Tab> {
    (web_tabs().await).max_by(|a, b| a.last_accessed.total_cmp(&b.last_accessed))
}

/// The tabs that show an http or https page.
pub async fn open_tabs() -> Vec<Tab> {
    web_tabs().await.map(summarized).collect()
}

async fn web_tabs() -> impl Iterator<Item = tabs::Tab> {
    let all = tabs::query(Query::default()).await.unwrap_or_default();
    all.into_iter()
        .filter(|tab| Host::of_url(&summarized(tab.clone()).url).is_some())
}
