//! Refreshing a station's tokens: one request per refresh token, however many callers want it.

use std::cell::RefCell;

use chrome::runtime::staying_awake;
use client::{ApiError, auth};
use extension_state::refresh::{Attempt, Plan, plan, settle};
use extension_state::registry::StationId;
use futures::future::{FutureExt, LocalBoxFuture, Shared};
use protocol::AccessToken;

use crate::{changes::revoke, store::Transaction};

type Flight = Shared<LocalBoxFuture<'static, Result<AccessToken, ApiError>>>;

thread_local!(static FLIGHTS: RefCell<Vec<(Attempt, Flight)>> = RefCell::default());

pub async fn run(
    station: &StationId,
    rejected: Option<AccessToken>,
) -> Result<AccessToken, ApiError> {
    // A flight stores its pair before it ends, and cannot store while this is held. So the token
    // read here is either unspent or still has its flight to join.
    let transaction = Transaction::begin().await?;
    let flight = match plan(&transaction.registry, station, rejected.as_ref()) {
        Plan::Use(token) => return Ok(token),
        Plan::SignedOut => return Err(ApiError::SignedOut),
        Plan::Rotate(attempt) => join_or_start(attempt),
    };
    drop(transaction);
    flight.await
}

fn join_or_start(attempt: Attempt) -> Flight {
    FLIGHTS.with_borrow_mut(|flights| {
        flights.retain(|(_, flight)| flight.peek().is_none());
        if let Some((_, flight)) = flights.iter().find(|(flying, _)| *flying == attempt) {
            return flight.clone();
        }
        let flight = rotate(attempt.clone()).boxed_local().shared();
        flights.push((attempt, flight.clone()));
        flight
    })
}

async fn rotate(attempt: Attempt) -> Result<AccessToken, ApiError> {
    let answer = staying_awake(auth::rotate(&attempt)).await;
    let mut transaction = Transaction::begin().await?;
    let settled = settle(&mut transaction.registry, attempt, answer);
    transaction.commit().await?;
    revoke(settled.discarded).await;
    settled.reply
}
