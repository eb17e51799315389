//! Who is working on which session: one at a time, and the newest wins.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use protocol::{ActionResult, CallId, SessionId};
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard, oneshot};
use tokio_util::sync::CancellationToken;

use super::peers::Wish;
use crate::store::{Hold, Holder, Session, StoreError, UserId};
use crate::{Station, lock};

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

/// No turn of this station runs in the session, until this is dropped.
pub struct Seat {
    pub(super) desk: Arc<Desk>,
    pub(super) cancelled: CancellationToken,
    _taken: OwnedMutexGuard<()>,
}

/// The sole right to change a session's messages, among all stations.
pub struct Claim {
    pub hold: Hold,
    pub(super) seat: Seat,
}

/// Cancels the session's turn, on whichever station, and waits until it has stored its answer.
/// It writes nothing itself, so it works on a full disk.
pub async fn stop(station: &Station, session: &Session) -> Result<Seat, StoreError> {
    let seat = station.turns.seat(&session.user_id, &session.id).await;
    stop_elsewhere(station, session).await?;
    Ok(seat)
}

/// Like [`stop`], and then takes the session. `None` if it was deleted meanwhile.
pub async fn claim(station: &Station, session: &Session) -> Result<Option<Claim>, StoreError> {
    let seat = station.turns.seat(&session.user_id, &session.id).await;
    while let Some(holder) = stop_elsewhere(station, session).await? {
        if let Some(hold) = (station.store.take(session, &holder, station.peers.id)).await? {
            return Ok(Some(Claim { hold, seat }));
        }
    }
    Ok(None)
}

async fn stop_elsewhere(
    station: &Station,
    session: &Session,
) -> Result<Option<Holder>, StoreError> {
    let (user, id) = (&session.user_id, &session.id);
    let holder = station.store.holder(user, id).await?;
    if let Some(other) = holder.as_ref().and_then(|it| station.peers.behind(it)) {
        let mut stopped = station.peers.ask(other, user, id, Wish::Stop).await?;
        stopped.recv().await;
    }
    Ok(holder)
}

impl RunningTurns {
    /// Cancels this station's turn in the session, and waits until that has stored its answer.
    pub(super) async fn seat(&self, user: &UserId, session: &SessionId) -> Seat {
        let desk = self.desk(user, session);
        let cancelled = self.stopping.child_token();
        std::mem::replace(&mut *lock(&desk.latest), cancelled.clone()).cancel();
        let taken = Arc::clone(&desk.seat).lock_owned().await;
        lock(&desk.pending).clear();
        Seat {
            desk,
            cancelled,
            _taken: taken,
        }
    }

    /// Hands a client's result to the turn that waits for it. Gives it back if none of `user`'s does.
    pub fn deliver(&self, user: &UserId, result: ActionResult) -> Option<ActionResult> {
        let key = (user.clone(), result.session_id.clone());
        let desk = lock(&self.desks).get(&key).and_then(Weak::upgrade);
        match desk.and_then(|desk| lock(&desk.pending).remove(&result.call)) {
            Some(waiter) => waiter.send(result).err(),
            None => Some(result),
        }
    }

    pub fn cancel_all_of(&self, user: &UserId) {
        let desks = lock(&self.desks);
        let own = desks.iter().filter(|((owner, _), _)| owner == user);
        (own.filter_map(|(_, desk)| desk.upgrade())).for_each(|desk| lock(&desk.latest).cancel());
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

    fn desk(&self, user: &UserId, session: &SessionId) -> Arc<Desk> {
        let mut desks = lock(&self.desks);
        desks.retain(|_, desk| desk.strong_count() > 0);
        let slot = desks.entry((user.clone(), session.clone())).or_default();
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
