//! Drafts and the open conversation, in `localStorage` so that the first paint already has them.

use client::page_store;
use extension_state::{registry::Station, stored::panel_prefix};
use protocol::SessionId;

/// What is remembered for one account on one station.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Remembered(String);

impl Remembered {
    pub fn of(station: &Station) -> Self {
        let user = station.auth.as_ref().map_or("", |auth| &auth.user.id);
        Self(format!("{}{user}/", panel_prefix(&station.id)))
    }

    pub fn conversation(&self) -> Option<SessionId> {
        self.get("conversation").map(SessionId)
    }

    pub fn set_conversation(&self, session: Option<&SessionId>) {
        self.set("conversation", session.map_or("", SessionId::as_str));
    }

    pub fn draft(&self, session: Option<&SessionId>) -> String {
        self.get(&draft_key(session)).unwrap_or_default()
    }

    pub fn set_draft(&self, session: Option<&SessionId>, text: &str) {
        self.set(&draft_key(session), text);
    }

    /// The conversations that are marked as deleted and not yet erased.
    pub fn deleting(&self) -> Vec<SessionId> {
        let lines = self.get("deleting").unwrap_or_default();
        lines.lines().map(|id| SessionId(id.to_owned())).collect()
    }

    pub fn set_deleting(&self, session: &SessionId, deleting: bool) {
        let known = self.deleting();
        let others = known.iter().filter(|other| *other != session);
        let all = others.chain(deleting.then_some(session));
        let lines: Vec<_> = all.map(SessionId::as_str).collect();
        self.set("deleting", &lines.join("\n"));
    }

    fn get(&self, name: &str) -> Option<String> {
        page_store::get(&format!("{}{name}", self.0))
    }

    fn set(&self, name: &str, value: &str) {
        page_store::set(&format!("{}{name}", self.0), value);
    }
}

fn draft_key(session: Option<&SessionId>) -> String {
    format!("draft/{}", session.map_or("new", SessionId::as_str))
}
