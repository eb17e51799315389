//! Watches a tab's documents while an action runs, until they have settled.

use std::{collections::HashSet, pin::pin, rc::Rc, time::Duration};

use chrome::tabs::{self, Query, Status};
use futures::future::{Either, join_all, select};
use page_protocol::{Activity, Hello, Request};

use crate::{
    clock::{Deadline, pause},
    document::Document,
    error::{ActionError, PageError},
    executor::Executor,
};

const QUIET_MILLISECONDS: f64 = 100.0;
const SETTLE: Duration = Duration::from_millis(2_700);
/// How long a server may take to answer a navigation that the action began.
const DEPARTURE: Duration = Duration::from_secs(10);
const MAX_WATCHED_FRAMES: usize = 12;

pub struct Watch {
    pub top: Rc<Document>,
    /// The top document first.
    pub documents: Vec<Rc<Document>>,
    /// The tabs that were open, and the address of this one, before the action.
    pub tabs: HashSet<i32>,
    pub url: String,
    settled_by: Deadline,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Quiet,
    /// A watched document stopped answering.
    Blocked,
    /// A watched document was replaced.
    Departed,
}

impl Executor<'_> {
    /// Starts watching the document that is acted on, those around it, and other listed frames.
    pub async fn watch(&self, acted_on: &Rc<Document>) -> Result<Watch, ActionError> {
        let mut documents: Vec<_> = acted_on.lineage().cloned().collect();
        documents.reverse();
        let top = documents.first().unwrap_or(acted_on).clone();
        // A prompt call first, so that a dialog is not mistaken for a long walk.
        top.call::<Hello>(&Request::Hello).await?;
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
                .map(|frame| frame.call::<Hello>(&Request::Hello)),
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

    /// Gives a page that has just loaded the time to draw itself.
    pub async fn let_render(&self, top: &Rc<Document>) -> Ending {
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
        .await
    }
}

impl Watch {
    pub async fn settle(&self) -> Ending {
        let departure = Deadline::after(DEPARTURE);
        loop {
            let (mut idle, mut leaving) = (f64::MAX, false);
            let asked = self
                .documents
                .iter()
                .map(|d| d.call::<Activity>(&Request::Activity));
            let moved_on = pin!(self.moved_on());
            let Either::Left((activities, _)) = select(join_all(asked), moved_on).await else {
                return Ending::Departed;
            };
            for (document, activity) in self.documents.iter().zip(activities) {
                match activity {
                    // A tab need not count as loading while only a frame of it is on its way.
                    Ok(activity) if activity.leaving && document.holder.is_some() => {
                        (idle, leaving) = (0.0, true)
                    }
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

    /// Ends once the tab has another address, so that a call to the old page is not waited out.
    async fn moved_on(&self) {
        loop {
            pause(300).await;
            if self.blocked_or_departed().await == Ending::Departed {
                return;
            }
        }
    }

    /// A call also goes unanswered when its document is frozen on the way out.
    pub async fn blocked_or_departed(&self) -> Ending {
        match tabs::get(self.top.tab.0).await {
            Ok(tab) if tab.url == self.url => Ending::Blocked,
            _ => Ending::Departed,
        }
    }

    pub async fn is_loading(&self) -> bool {
        tabs::get(self.top.tab.0)
            .await
            .is_ok_and(|tab| tab.status == Status::Loading)
    }

    pub async fn top_has_left(&self) -> bool {
        !Document::greet(self.top.tab)
            .await
            .is_ok_and(|(top, _)| top.id == self.top.id)
    }
}
