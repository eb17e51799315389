//! The routes that take no access token.

use std::time::Duration;

use extension_state::address::BaseUrl;
use extension_state::api_error::{ApiError, Denial};
use extension_state::refresh::Attempt;
use extension_state::registry::{Auth, Change, Discarded};
use protocol::{AuthStatus, Extra, LoginRequest, RefreshRequest};
use serde::Deserialize;

use crate::http::{Request, decode, limited};
use crate::{stations, worker};

const PROBE_LIMIT: Duration = Duration::from_secs(10);
const LOGIN_LIMIT: Duration = Duration::from_secs(30);
/// Giving up on a refresh can lose a pair that the station has already rotated, so this is long.
/// Chrome ends a worker's event after five minutes.
const ROTATION_LIMIT: Duration = Duration::from_secs(240);

/// Asks what the station announces, which also shows that the address is one. A saved station
/// that has become too new is signed out of before this resolves, whoever asked.
pub async fn status(station: &BaseUrl) -> Result<AuthStatus, ApiError> {
    let status = announced(station).await;
    if status == Err(ApiError::Denied(Denial::TooNew))
        && (stations::read().await?.registry.at(station)).is_some_and(|it| it.auth.is_some())
    {
        let base_url = station.clone();
        worker::change(vec![Change::Retire { base_url }]).await?;
    }
    status
}

async fn announced(station: &BaseUrl) -> Result<AuthStatus, ApiError> {
    limited(PROBE_LIMIT, async {
        let request = Request::get("/api/auth/status");
        let reply = request.send_with(station, None, ApiError::of_status_route);
        decode(&reply.await?.read_all().await?)
    })
    .await
}

/// The station's version, if it tells. The route is optional, and a proxy may pass on only `/api`.
pub async fn version(station: &BaseUrl) -> Result<Option<String>, ApiError> {
    #[derive(Deserialize)]
    struct Health {
        version: String,
    }
    match call(station, Request::get("/health"), PROBE_LIMIT).await {
        Ok(body) => Ok(decode(&body).ok().map(|Health { version }| version)),
        // It is up, and its database is not.
        Err(down @ ApiError::Refused { status: 500.., .. }) => Err(down),
        Err(_) => Ok(None),
    }
}

pub(crate) async fn login(station: &BaseUrl, login: &LoginRequest) -> Result<Auth, ApiError> {
    // A mistyped address must not be handed the password.
    let extras = status(station).await?.extras;
    let request = Request::post("/api/auth/login", login)?;
    match call(station, request, LOGIN_LIMIT).await {
        Ok(body) => decode(&body),
        Err(ApiError::Refused { status: 401, .. }) => Err(ApiError::WrongPassword {
            // Greenhouse, which announces nothing, compares an email as it was typed.
            minds_capitals: extras.is_empty(),
        }),
        Err(ApiError::NotFound) => Err(ApiError::NotAStation),
        Err(error) => Err(error),
    }
}

/// Spends a refresh token. Only the worker may.
pub async fn rotate(attempt: &Attempt) -> Result<Auth, ApiError> {
    let body = RefreshRequest {
        refresh_token: attempt.token.clone(),
    };
    decode(
        &call(
            &attempt.base_url,
            Request::post("/api/auth/refresh", &body)?,
            ROTATION_LIMIT,
        )
        .await?,
    )
}

/// Ends a sign-in at its station, if that station announces a way to.
pub(crate) async fn revoke(sign_in: &Discarded) -> Result<(), ApiError> {
    let Discarded {
        base_url,
        refresh_token,
    } = sign_in.clone();
    if announced(&base_url).await?.extras.contains(&Extra::Logout) {
        let request = Request::post("/api/auth/logout", &RefreshRequest { refresh_token })?;
        call(&base_url, request, PROBE_LIMIT).await?;
    }
    Ok(())
}

pub(crate) async fn call(
    station: &BaseUrl,
    request: Request<'_>,
    limit: Duration,
) -> Result<Vec<u8>, ApiError> {
    limited(limit, async {
        request.send(station, None).await?.read_all().await
    })
    .await
}
