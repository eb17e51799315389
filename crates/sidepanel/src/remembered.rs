//! Drafts and the open conversation, in `localStorage` so that the first paint already has them.

use bridge::registry::{Registry, Station};
use leptos::prelude::window;
use protocol::SessionId;

const PREFIX: &str = "panel/";

fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok().flatten()
}

/// What is remembered for one account on one station.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Remembered(String);

impl Remembered {
    pub fn of(station: &Station) -> Self {
        let user = station.auth.as_ref().map_or("", |auth| &auth.user.id);
        Self(format!("{PREFIX}{}/{user}/", station.id))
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

    /// The conversation whose deletion can still be undone.
    pub fn deleting(&self) -> Option<SessionId> {
        self.get("deleting").map(SessionId)
    }

    pub fn set_deleting(&self, session: Option<&SessionId>) {
        self.set("deleting", session.map_or("", SessionId::as_str));
    }

    fn get(&self, name: &str) -> Option<String> {
        storage()?
            .get_item(&format!("{}{name}", self.0))
            .ok()
            .flatten()
    }

    /// A full store costs only the memory across a reopening; the text stays on screen.
    fn set(&self, name: &str, value: &str) {
        let key = format!("{}{name}", self.0);
        let _ = storage().map(|storage| match value {
            "" => storage.remove_item(&key),
            value => storage.set_item(&key, value),
        });
    }
}

fn draft_key(session: Option<&SessionId>) -> String {
    format!("draft/{}", session.map_or("new", SessionId::as_str))
}

/// Forgets the drafts of stations that have been removed.
pub fn forget_removed(registry: &Registry) -> Option<()> {
    let storage = storage()?;
    let keys = (0..storage.length().ok()?).filter_map(|at| storage.key(at).ok().flatten());
    for key in keys.collect::<Vec<_>>() {
        let station = key
            .strip_prefix(PREFIX)
            .and_then(|rest| rest.split('/').next());
        if station.is_some_and(|id| registry.stations.iter().all(|kept| kept.id.as_str() != id)) {
            storage.remove_item(&key).ok()?;
        }
    }
    Some(())
}
