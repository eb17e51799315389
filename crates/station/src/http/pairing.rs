//! Pairing: the options page asks, the terminal shows a code, and the code signs in as the owner.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use protocol::pairing::{ASK, CONFIRM, Confirmation, DIGITS, Offer};
use tokio::io::AsyncWriteExt;

use super::{ApiError, Body, Reply, Shared, auth};
use crate::pairing::Pairing;
use crate::secret::Secret;
use crate::store::User;
use crate::{Station, lock};

/// The account that pairing makes on a station that has none.
const FIRST_ACCOUNT: &str = "owner@station.local";
const OFFER: Json<Offer> = Json(Offer {
    code_digits: DIGITS,
});

type Codes = Extension<Arc<Mutex<Pairing>>>;

pub fn routes() -> Router<Arc<Station>> {
    Router::new()
        .route(ASK, get(offer).post(ask))
        .route(CONFIRM, post(confirm))
        .layer(Codes::default())
}

fn admit(station: &Station) -> Reply<()> {
    let refusal = "A station with a public address does not pair. Sign in with a password.";
    (station.settings.pairs().then_some(())).ok_or_else(|| ApiError::Forbidden(refusal.into()))
}

/// An extension may read this before Chrome has given it this host, which is how it finds the
/// station. The guard has already refused every web page.
async fn offer(State(station): Shared, headers: HeaderMap) -> Reply<Response> {
    admit(&station)?;
    let origin = headers.get(header::ORIGIN).cloned();
    let readable = origin.map(|origin| (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin));
    Ok((AppendHeaders(readable), OFFER).into_response())
}

async fn ask(State(station): Shared, Extension(pairing): Codes) -> Reply<Response> {
    admit(&station)?;
    let (code, left) = lock(&pairing).code(Instant::now())?;
    let line = format!(
        "Pairing code: {code}  (type it on the extension's options page within {} min; it signs in as the owner)\n",
        left.as_secs().div_ceil(60)
    );
    let mut terminal = tokio::io::stdout();
    let shown = terminal.write_all(line.as_bytes()).await;
    if let Err(error) = shown.and(terminal.flush().await) {
        let refusal =
            format!("The station cannot print a code ({error}). Sign in with a password.");
        return Err(ApiError::Forbidden(refusal));
    }
    Ok(OFFER.into_response())
}

async fn confirm(
    State(station): Shared,
    Extension(pairing): Codes,
    Body(Confirmation { code }): auth::Small<Confirmation>,
) -> Reply<Response> {
    admit(&station)?;
    lock(&pairing).redeem(code.expose(), Instant::now())?;
    let owner = owner(&station).await?;
    tracing::info!("A browser has paired as {}.", owner.email);
    Ok(auth::signed_in(&station.accounts.grant(owner).await?).into_response())
}

async fn owner(station: &Station) -> Reply<User> {
    match station.store.owner().await? {
        Some(owner) => Ok(owner),
        // Nobody is told this password. `user passwd` sets one that somebody knows.
        None => Ok(station
            .accounts
            .add(FIRST_ACCOUNT, &Secret::generate())
            .await?),
    }
}
