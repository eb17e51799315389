//! Waits for a tab to load.

use std::time::Duration;

use actions::{Host, TabId};
use chrome::{
    scripting::Frames,
    tabs::{self, Status},
};
use page_protocol::{Hello, Reply, Request};

use crate::{
    clock::{Deadline, pause},
    document::Document,
    error::PageError,
    injection::{reply_of, send, send_installing},
};

const LOAD: Duration = Duration::from_secs(15);
/// After this long, a parsed document will do: some pages never finish loading.
const FULL_LOAD: Duration = Duration::from_secs(3);
/// How often a loading tab is asked whether it still answers.
const PROBE: Duration = Duration::from_millis(300);

/// Chrome gives an extension no way to tell a native dialog from a script that runs on.
pub const UNANSWERED: &str = "The page has stopped answering: either a native dialog (alert, confirm, prompt or leave-page) is open, which only the user can answer, or it is busy. Do not repeat the action; look at the page again, and ask the user if it still does not answer.";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Load {
    Done,
    Slow,
    /// The page that is leaving, or the one that is arriving, has stopped answering.
    Blocked,
}

pub async fn loaded(tab: TabId) -> Result<Load, PageError> {
    let (patience, deadline) = (Deadline::after(FULL_LOAD), Deadline::after(LOAD));
    let mut probe = Deadline::after(PROBE);
    while !deadline.has_passed() {
        let now = tabs::get(tab.0).await?;
        if now.pending_url.is_none() && now.status != Status::Loading {
            return Ok(Load::Done);
        }
        if probe.has_passed() {
            if is_blocked(&now).await? {
                return Ok(Load::Blocked);
            }
            if patience.has_passed()
                && now.pending_url.is_none()
                && !matches!(Document::greet(tab).await, Ok((_, true)))
            {
                return Ok(Load::Done);
            }
            probe = Deadline::after(PROBE);
        }
        pause(30).await;
    }
    Ok(Load::Slow)
}

/// Waits for the documents in a tab's frames to be parsed.
pub async fn frames_parsed(tab: TabId) {
    let deadline = Deadline::after(FULL_LOAD);
    let is_parsing = |it: &_| matches!(reply_of::<Hello>(it), Some(Reply::Done(it)) if it.parsing);
    while !deadline.has_passed()
        && let Ok(replies) = send_installing(tab, Frames::All, &Request::Hello).await
        && replies.iter().any(is_parsing)
    {
        pause(30).await;
    }
}

/// A call also goes unanswered when its document is frozen on the way out, but then the tab moves on.
async fn is_blocked(tab: &tabs::Tab) -> Result<bool, PageError> {
    let ask = send(TabId(tab.id), Frames::Top, &Request::Hello);
    if Host::of_url(&tab.url).is_none() || !matches!(ask.await, Err(PageError::Blocked)) {
        return Ok(false);
    }
    let now = tabs::get(tab.id).await?;
    Ok(now.url == tab.url && now.pending_url == tab.pending_url)
}
