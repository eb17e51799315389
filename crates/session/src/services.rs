use std::rc::Rc;

use crate::{approvals::Approvals, environment::Environment, tab_locks::TabLocks};

/// What all the callers of one session share.
pub(crate) struct Services {
    pub environment: Box<dyn Environment>,
    pub approvals: Approvals,
    pub locks: TabLocks,
    /// Tells the views that the approvals or the grants have changed.
    pub on_change: Rc<dyn Fn()>,
}
