//! One call at a time in each tab.

use std::{cell::RefCell, collections::HashMap, sync::Arc};

use actions::TabId;
use futures::lock::{Mutex, OwnedMutexGuard};

#[derive(Default)]
pub(crate) struct TabLocks(RefCell<HashMap<TabId, Arc<Mutex<()>>>>);

impl TabLocks {
    pub async fn hold(&self, tab: TabId) -> OwnedMutexGuard<()> {
        let lock = {
            let mut locks = self.0.borrow_mut();
            locks.retain(|_, lock| Arc::strong_count(lock) > 1);
            Arc::clone(locks.entry(tab).or_default())
        };
        lock.lock_owned().await
    }
}
