//! Reaching a turn that runs on another station of the team.
//!
//! A load balancer may send any request to any station, but a turn lives on the one that began it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use protocol::{ActionResult, Event, SessionId};
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::{Events, Sender, next_batch};
use crate::secret::random_hex;
use crate::store::{Holder, Mailbox, Receipt, StationId, Store, StoreError, UserId};
use crate::{Station, lock};

/// An answer that goes on sends something at least this often.
const PULSE: Duration = Duration::from_secs(5);
/// A station that is silent for this long is given up.
const PATIENCE: Duration = Duration::from_secs(15);
const RECONNECT_PAUSE: Duration = Duration::from_millis(500);

#[derive(Serialize, Deserialize)]
pub(super) enum Wish {
    /// End the turn. The answer ends once what it had is stored.
    Stop,
    /// Send a lasting turn's events, from the first.
    Attach,
}

#[derive(Serialize, Deserialize)]
enum Letter {
    Result(UserId, ActionResult),
    Ask {
        from: StationId,
        id: String,
        user: UserId,
        session: SessionId,
        wish: Wish,
    },
    Events(String, Vec<Event>),
    End(String),
    /// The asker has stopped reading.
    HangUp(String),
}

pub struct Peers {
    pub(super) id: StationId,
    store: Store,
    /// Our requests that are still being answered.
    asked: Mutex<HashMap<String, Sender>>,
    /// Those of others that we are answering.
    answering: Mutex<HashMap<String, CancellationToken>>,
}

impl Peers {
    pub fn new(store: Store) -> Arc<Self> {
        Arc::new(Self {
            id: StationId::generate(),
            store,
            asked: Mutex::default(),
            answering: Mutex::default(),
        })
    }

    /// From when this returns, the other stations can reach this one. On SQLite there are none.
    pub async fn join(station: &Arc<Station>) -> Result<(), StoreError> {
        if let Some(mailbox) = station.store.open_mailbox(station.peers.id).await? {
            tokio::spawn(keep_reading(Arc::clone(station), mailbox));
        }
        Ok(())
    }

    /// The other station on which a session was last taken.
    pub(super) fn behind(&self, holder: &Holder) -> Option<StationId> {
        (holder.station()).filter(|station| *station != self.id && self.store.is_shared())
    }

    async fn at_work_on(
        &self,
        user: &UserId,
        session: &SessionId,
    ) -> Result<Option<StationId>, StoreError> {
        if !self.store.is_shared() {
            return Ok(None);
        }
        let holder = self.store.holder(user, session).await?;
        Ok(holder.and_then(|holder| self.behind(&holder)))
    }

    /// Passes on a result that no turn here waits for. False if its turn's station cannot be reached.
    pub async fn forward(&self, user: &UserId, result: ActionResult) -> Result<bool, StoreError> {
        match self.at_work_on(user, &result.session_id).await? {
            Some(other) => {
                self.post(other, &Letter::Result(user.clone(), result))
                    .await
            }
            None => Ok(true),
        }
    }

    /// The events of a lasting turn that another station runs.
    pub async fn attach(
        self: &Arc<Self>,
        user: &UserId,
        session: &SessionId,
    ) -> Result<Option<Events>, StoreError> {
        let Some(other) = self.at_work_on(user, session).await? else {
            return Ok(None);
        };
        let mut events = self.ask(other, user, session, Wish::Attach).await?;
        // The first is a ping, which says that there is such a turn.
        Ok(events.recv().await.map(|_| events))
    }

    /// The answer ends at once if that station is gone, and after a while if it is silent.
    pub(super) async fn ask(
        self: &Arc<Self>,
        other: StationId,
        user: &UserId,
        session: &SessionId,
        wish: Wish,
    ) -> Result<Events, StoreError> {
        let ((arrivals, mut arrived), (reader, events)) =
            (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let (peers, id) = (Arc::clone(self), random_hex::<8>());
        lock(&self.asked).insert(id.clone(), arrivals);
        let letter = Letter::Ask {
            from: self.id,
            id: id.clone(),
            user: user.clone(),
            session: session.clone(),
            wish,
        };
        let asked = id.clone();
        tokio::spawn(async move {
            let relay = async {
                while let Ok(Some(event)) = timeout(PATIENCE, arrived.recv()).await {
                    let _ = reader.send(event);
                }
            };
            tokio::select! {
                () = relay => {}
                () = reader.closed() => {}
            }
            if lock(&peers.asked).remove(&asked).is_some() {
                let _ = peers.post(other, &Letter::HangUp(asked)).await;
            }
        });
        if !self.post(other, &letter).await? {
            lock(&self.asked).remove(&id);
        }
        Ok(events)
    }

    async fn post(&self, to: StationId, letter: &Letter) -> Result<bool, StoreError> {
        let body =
            serde_json::to_vec(letter).map_err(|error| StoreError::Sql(error.to_string()))?;
        self.store.post(to, &body).await
    }

    /// Until they end, or the asker is gone.
    async fn relay(&self, to: StationId, id: &str, mut events: Events) {
        let mut next = Some(vec![Event::Ping]);
        while let Some(batch) = next
            && let Ok(true) = self.post(to, &Letter::Events(id.into(), batch)).await
        {
            next = next_batch(&mut events, PULSE).await;
        }
    }
}

async fn keep_reading(station: Arc<Station>, mut mailbox: Mailbox) {
    let mut receipt = Receipt::default();
    loop {
        match mailbox.collect(&mut receipt).await {
            Ok(letters) => letters.iter().for_each(|letter| read(&station, letter)),
            Err(error) => {
                tracing::warn!("the other stations cannot reach this one for now: {error}");
                mailbox = loop {
                    match station.store.open_mailbox(station.peers.id).await {
                        Ok(Some(mailbox)) => break mailbox,
                        _ => sleep(RECONNECT_PAUSE).await,
                    }
                };
                tracing::info!("the other stations can reach this one again");
            }
        }
    }
}

fn read(station: &Arc<Station>, letter: &[u8]) {
    let peers = &station.peers;
    match serde_json::from_slice(letter) {
        Ok(Letter::Result(user, result)) => drop(station.turns.deliver(&user, result)),
        Ok(Letter::Events(id, events)) => {
            if let Some(asker) = lock(&peers.asked).get(&id) {
                events.into_iter().for_each(|event| drop(asker.send(event)));
            }
        }
        Ok(Letter::End(id)) => drop(lock(&peers.asked).remove(&id)),
        Ok(Letter::HangUp(id)) => lock(&peers.answering)
            .get(&id)
            .into_iter()
            .for_each(|it| it.cancel()),
        Ok(Letter::Ask {
            from,
            id,
            user,
            session,
            wish,
        }) => {
            let (station, hung_up) = (Arc::clone(station), CancellationToken::new());
            lock(&peers.answering).insert(id.clone(), hung_up.clone());
            tokio::spawn(async move {
                let peers = &station.peers;
                match wish {
                    Wish::Stop => drop(station.turns.seat(&user, &session).await),
                    Wish::Attach => {
                        if let Some(events) = station.lasting.attach(&user, &session) {
                            hung_up
                                .run_until_cancelled(peers.relay(from, &id, events))
                                .await;
                        }
                    }
                }
                lock(&peers.answering).remove(&id);
                let _ = peers.post(from, &Letter::End(id)).await;
            });
        }
        Err(error) => tracing::warn!("another station's letter was not understood: {error}"),
    }
}
