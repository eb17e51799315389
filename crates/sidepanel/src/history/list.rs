//! The conversations that have been fetched so far.

use leptos::prelude::*;
use protocol::{BROWSER_CHANNEL, Session, SessionList};

use crate::{
    link::{Link, encoded},
    tasks::Tasks,
    words,
};

const PAGE: usize = 50;

#[derive(Clone, PartialEq)]
pub enum Fetch {
    UnderWay,
    Failed(String),
    /// The last page was full, so there may be another.
    More,
    All,
}

#[derive(Clone, Copy)]
pub struct List {
    pub link: Link,
    pub tasks: Tasks,
    pub query: RwSignal<String>,
    pub sessions: RwSignal<Vec<Session>>,
    pub fetch: RwSignal<Fetch>,
    /// Why the last rename, pin, export or deletion failed, or what an export lacks.
    pub problem: RwSignal<Option<String>>,
}

impl List {
    pub fn fetch_from(self, offset: usize) {
        let query = self.query.get_untracked();
        let search = if query.is_empty() {
            String::new()
        } else {
            format!("&q={}", encoded(&query))
        };
        let path = format!(
            "/api/sessions?channel={BROWSER_CHANNEL}&status=active&limit={PAGE}&offset={offset}{search}"
        );
        self.fetch.set(Fetch::UnderWay);
        self.tasks.spawn(async move {
            let page = self.link.api().get::<SessionList>(&path).await;
            if *self.query.read_untracked() != query {
                return;
            }
            self.fetch.set(match page {
                Ok(SessionList { sessions: mut page }) => {
                    let full = page.len() >= PAGE;
                    let mut sessions = self.sessions.write();
                    sessions.truncate(offset);
                    // A conversation that moved up between two pages comes twice.
                    page.retain(|new| sessions.iter().all(|old| old.id != new.id));
                    sessions.extend(page);
                    if full { Fetch::More } else { Fetch::All }
                }
                Err(error) => Fetch::Failed(self.link.explain(&error)),
            });
        });
    }
}

pub fn title(session: &Session) -> String {
    session
        .title
        .clone()
        .filter(|title| !title.trim().is_empty())
        .unwrap_or_else(|| words::untitled().into())
}
