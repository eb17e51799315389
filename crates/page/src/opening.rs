//! Opens a tab for a caller. Those of a turn stay behind the user's, and together.

use std::{cell::RefCell, collections::HashSet};

use actions::TabId;
use chrome::{
    ChromeError,
    permissions::{self, Permissions},
    tab_groups, tabs,
};

use crate::executor::Executor;

thread_local!(static OPENED: RefCell<HashSet<i32>> = RefCell::default());

/// Whether some caller opened it, so that it cannot be what another's click brought up.
pub fn was_opened_here(tab: i32) -> bool {
    OPENED.with_borrow(|opened| opened.contains(&tab))
}

impl Executor<'_> {
    pub async fn open(&self, url: &str) -> Result<TabId, ChromeError> {
        let title = self.call.tabs().task.clone();
        let tab = tabs::create(url, title.is_none()).await?.id;
        OPENED.with_borrow_mut(|opened| opened.insert(tab));
        self.call.tabs().opened.insert(TabId(tab));
        if let Some(title) = title
            && permissions::contains(&Permissions::named(tab_groups::PERMISSION)).await == Ok(true)
        {
            // A tab that has become a download has closed, and needs no group.
            _ = self.group(tab, &title).await;
        }
        Ok(TabId(tab))
    }

    async fn group(&self, tab: i32, title: &str) -> Result<(), ChromeError> {
        let known = self.call.tabs().group;
        // A group goes with its last tab.
        if known.is_none() || tab_groups::add(tab, known).await.is_err() {
            let group = tab_groups::add(tab, None).await?;
            self.call.tabs().group = Some(group);
            tab_groups::rename(group, title).await?;
        }
        Ok(())
    }

    /// Whether moving to a tab is to bring it in front of the user.
    pub fn may_show(&self, tab: TabId) -> bool {
        let tabs = self.call.tabs();
        tabs.task.is_none() || !(tabs.is_unwatched || tabs.opened.contains(&tab))
    }
}
