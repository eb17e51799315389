//! The conversations that have been fetched so far.

use client::ApiError;
use leptos::prelude::*;
use protocol::{BROWSER_CHANNEL, Extra, Session, SessionId, SessionList};
use serde_json::Value;

use crate::{
    focus,
    link::{Link, encoded},
    paging::{Fetch, PAGE, row_id},
    tasks::Tasks,
    words,
};

#[derive(Clone, Copy)]
pub struct List {
    pub link: Link,
    tasks: Tasks,
    pub query: RwSignal<String>,
    pub sessions: RwSignal<Vec<Session>>,
    pub fetch: RwSignal<Fetch>,
    /// Where the next page begins in the station's list.
    offset: StoredValue<usize>,
    /// Why the last rename, pin, export or deletion failed, or gave only a part.
    pub problem: RwSignal<Option<String>>,
    /// That the last export is without its images.
    pub caveat: RwSignal<Option<String>>,
}

impl List {
    pub fn new(link: Link) -> Self {
        let (query, sessions, offset, problem, caveat) = Default::default();
        Self {
            link,
            tasks: Tasks::of_this_view(),
            query,
            sessions,
            fetch: RwSignal::new(Fetch::UnderWay),
            offset,
            problem,
            caveat,
        }
    }

    pub fn fetch_anew(self) {
        self.offset.set_value(0);
        self.fetch_more();
    }

    pub fn fetch_more(self) {
        let (query, offset) = (self.query.get_untracked(), self.offset.get_value());
        self.fetch.set(Fetch::UnderWay);
        self.tasks.spawn(async move {
            let page = page(self.link, &query, offset).await;
            if *self.query.read_untracked() != query {
                return;
            }
            self.fetch.set(match page {
                Ok((page, length)) => {
                    let mut sessions = self.sessions.write();
                    sessions.retain(|_| offset > 0);
                    let known = sessions.len();
                    // A conversation that moved between two pages comes twice.
                    for new in page {
                        if sessions.iter().all(|old| old.id != new.id) {
                            sessions.push(new);
                        }
                    }
                    if let Some(first) = sessions.get(known).filter(|_| offset > 0) {
                        focus::rescue(row_id(first.id.as_str()));
                    }
                    self.offset.set_value(offset + length);
                    Fetch::after(length)
                }
                Err(error) => Fetch::Failed(self.link.explain(&error)),
            });
        });
    }

    /// Shows a conversation that has changed or is back, in its place and with the focus.
    pub fn put(self, session: Session) {
        let id = row_id(session.id.as_str());
        self.sessions.try_update(|sessions| {
            match sessions.iter_mut().find(|old| old.id == session.id) {
                Some(old) => *old = session,
                None => {
                    let is_older = |it: &Session| !it.pinned && it.updated_at <= session.updated_at;
                    let at = sessions.iter().position(is_older);
                    sessions.insert(at.unwrap_or(sessions.len()), session);
                }
            }
        });
        focus::rescue(id);
    }

    pub fn remove(self, id: &SessionId) {
        (self.sessions).try_update(|sessions| sessions.retain(|kept| kept.id != *id));
        self.step_back();
    }

    /// For when a row has left its place on the station, and the next page begins one earlier.
    pub fn step_back(self) {
        (self.offset).try_update_value(|offset| *offset = offset.saturating_sub(1));
    }
}

/// The conversations, and how many places of the station's list they take.
async fn page(link: Link, query: &str, offset: usize) -> Result<(Vec<Session>, usize), ApiError> {
    link.acquaint().await;
    let (api, mut path) = (link.api(), "/api/sessions?status=active".to_owned());
    if !query.is_empty() {
        path += &format!("&q={}", encoded(query));
    }
    let sorts_pinned = link.announces(Extra::SafeHistory);
    let order = if sorts_pinned {
        "&pinned_first=true"
    } else {
        ""
    };
    let own = format!("{path}&channel={BROWSER_CHANNEL}&limit={PAGE}&offset={offset}{order}");
    let SessionList { mut sessions } = api.get(&own).await?;
    let length = sessions.len();
    if !sorts_pinned && offset == 0 && length >= PAGE {
        // A Greenhouse server adds every pinned conversation to a list that names no channel.
        let all: Value = api.get(&format!("{path}&limit=1")).await?;
        let pinned = (all["sessions"].as_array().into_iter().flatten()).filter(|it| {
            it["pinned"] == true && it["channel"] == BROWSER_CHANNEL && it["is_owner"] != false
        });
        sessions.extend(pinned.filter_map(|it| serde_json::from_value(it.clone()).ok()));
    }
    Ok((sessions, length))
}

pub fn title(session: &Session) -> String {
    session
        .title
        .clone()
        .filter(|title| !title.trim().is_empty())
        .unwrap_or_else(|| words::untitled().into())
}
