//! Who is working on which session: one at a time, and the newest wins.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use protocol::{ActionResult, CallId, SessionId};
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard, oneshot};
use tokio_util::sync::CancellationToken;

use crate::lock;
use crate::store::{Session, Store, StoreError, User, UserId};

#[derive(Default)]
pub struct RunningTurns {
    desks: Mutex<HashMap<(UserId, SessionId), Weak<Desk>>>,
    stopping: CancellationToken,
}

/// What the successive holders of one session share.
#[derive(Default)]
pub(super) struct Desk {
    seat: Arc<AsyncMutex<()>>,
    /// Cancels whoever asked for the seat last.
    latest: Mutex<CancellationToken>,
    pending: Mutex<HashMap<CallId, oneshot::Sender<ActionResult>>>,
}

/// The sole right to change a session's messages, until dropped.
pub struct Claim {
    /// As it was when the claim was granted.
    pub session: Session,
    pub(super) desk: Arc<Desk>,
    pub(super) cancelled: CancellationToken,
    _seat: OwnedMutexGuard<()>,
}

impl RunningTurns {
    /// Cancels the session's running turn and waits until that has stored its answer.
    /// `None` if the session was deleted meanwhile.
    pub async fn claim(
        &self,
        store: &Store,
        session: &Session,
    ) -> Result<Option<Claim>, StoreError> {
        let desk = self.desk(session);
        let cancelled = self.stopping.child_token();
        std::mem::replace(&mut *lock(&desk.latest), cancelled.clone()).cancel();
        let seat = Arc::clone(&desk.seat).lock_owned().await;
        lock(&desk.pending).clear();
        Ok(store.reread(session)?.map(|session| Claim {
            session,
            desk,
            cancelled,
            _seat: seat,
        }))
    }

    /// Hands a client's result to the turn that waits for it, if one of `user`'s does.
    pub fn deliver(&self, user: &User, result: ActionResult) {
        let key = (user.id.clone(), result.session_id.clone());
        let desk = lock(&self.desks).get(&key).and_then(Weak::upgrade);
        if let Some(waiter) = desk.and_then(|desk| lock(&desk.pending).remove(&result.call)) {
            let _ = waiter.send(result);
        }
    }

    /// Cancels every turn, now and later, and waits until their answers are stored.
    pub async fn stop_all(&self) {
        self.stopping.cancel();
        let desks: Vec<_> = lock(&self.desks)
            .values()
            .filter_map(Weak::upgrade)
            .collect();
        for desk in desks {
            drop(desk.seat.lock().await);
        }
    }

    /// Cancelled when the station begins to shut down.
    pub fn stopping(&self) -> CancellationToken {
        self.stopping.child_token()
    }

    fn desk(&self, session: &Session) -> Arc<Desk> {
        let mut desks = lock(&self.desks);
        desks.retain(|_, desk| desk.strong_count() > 0);
        let slot = desks
            .entry((session.user_id.clone(), session.id.clone()))
            .or_default();
        let desk = slot.upgrade().unwrap_or_default();
        *slot = Arc::downgrade(&desk);
        desk
    }
}

impl Desk {
    pub(super) fn expect(&self, call: CallId) -> oneshot::Receiver<ActionResult> {
        let (sender, receiver) = oneshot::channel();
        lock(&self.pending).insert(call, sender);
        receiver
    }
}
