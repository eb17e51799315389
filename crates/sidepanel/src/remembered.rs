//! Drafts and the open conversation, in `localStorage` so that the first paint already has them.

use client::page_store;
use extension_state::{registry::Station, stored::panel_prefix};
use protocol::SessionId;

/// What is remembered for one account on one station.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Remembered {
    station: String,
    user: String,
}

/// What the station has yet to do with a conversation that was marked as deleted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Due {
    Erasing,
    Restoring,
}

impl Due {
    fn key(self) -> &'static str {
        match self {
            Self::Erasing => "deleting",
            Self::Restoring => "restoring",
        }
    }
}

impl Remembered {
    pub fn of(station: &Station) -> Self {
        let user = station.auth.as_ref().map_or("", |auth| &auth.user.id);
        Self {
            station: panel_prefix(&station.id),
            user: user.to_owned(),
        }
    }

    /// What all the keys of its station begin with.
    pub fn of_station(&self) -> &str {
        &self.station
    }

    pub fn conversation(&self) -> Option<SessionId> {
        self.get("conversation").map(SessionId)
    }

    pub fn set_conversation(&self, session: Option<&SessionId>) {
        self.set("conversation", session.map_or("", SessionId::as_str));
    }

    pub fn draft(&self, session: Option<&SessionId>) -> String {
        self.get(&name_for("draft", session)).unwrap_or_default()
    }

    pub fn set_draft(&self, session: Option<&SessionId>, text: &str) {
        self.set(&name_for("draft", session), text);
    }

    /// Which of the conversation's questions was edited, and its new text.
    pub fn edit(&self, session: &SessionId) -> Option<(usize, String)> {
        let kept = self.get(&name_for("edit", Some(session)))?;
        let (position, text) = kept.split_once(' ')?;
        Some((position.parse().ok()?, text.to_owned()))
    }

    pub fn set_edit(&self, session: &SessionId, edit: Option<(usize, &str)>) {
        let kept = edit.map(|(position, text)| format!("{position} {text}"));
        self.set(&name_for("edit", Some(session)), &kept.unwrap_or_default());
    }

    /// Under it are the names of what is attached to a draft.
    pub fn attached_key(&self, session: Option<&SessionId>) -> String {
        self.key(&name_for("attached", session))
    }

    /// Under it are the names of the images that went with an edit.
    pub fn edit_attached_key(&self, session: &SessionId) -> String {
        self.key(&name_for("edit-attached", Some(session)))
    }

    pub fn due(&self, due: Due) -> Vec<SessionId> {
        let lines = self.get(due.key()).unwrap_or_default();
        lines.lines().map(|id| SessionId(id.to_owned())).collect()
    }

    pub fn is_due(&self, due: Due, session: &SessionId) -> bool {
        self.due(due).contains(session)
    }

    pub fn set_due(&self, session: &SessionId, due: Option<Due>) {
        for list in [Due::Erasing, Due::Restoring] {
            let known = self.due(list);
            let others = known.iter().filter(|other| *other != session);
            let all = others.chain((due == Some(list)).then_some(session));
            let lines: Vec<_> = all.map(SessionId::as_str).collect();
            self.set(list.key(), &lines.join("\n"));
        }
    }

    fn get(&self, name: &str) -> Option<String> {
        page_store::get(&self.key(name))
    }

    fn set(&self, name: &str, value: &str) {
        page_store::set(&self.key(name), value);
    }

    fn key(&self, name: &str) -> String {
        format!("{}{}/{name}", self.station, self.user)
    }
}

fn name_for(kind: &str, session: Option<&SessionId>) -> String {
    format!("{kind}/{}", session.map_or("new", SessionId::as_str))
}
