use std::rc::Rc;

use actions::TabId;

use crate::{approvals::Approvals, environment::Environment, tab_locks::TabLocks};

/// What all the callers of one session share.
pub(crate) struct Services {
    pub environment: Box<dyn Environment>,
    pub approvals: Approvals,
    pub locks: TabLocks,
    /// Tells the views that the approvals or the grants have changed.
    pub on_change: Rc<dyn Fn()>,
}

impl Services {
    /// Keeps every other call out of a tab, in this session or another, until the result is dropped.
    pub async fn hold(&self, tab: TabId) -> impl Sized {
        (
            self.locks.hold(tab).await,
            self.environment.hold_tab(tab).await,
        )
    }
}
