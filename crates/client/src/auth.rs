//! The routes that take no access token.

use std::time::Duration;

use extension_state::address::BaseUrl;
use extension_state::api_error::ApiError;
use extension_state::refresh::Attempt;
use extension_state::registry::{Auth, Discarded};
use protocol::{AuthStatus, Extra, LoginRequest, RefreshRequest};
use serde::Deserialize;

use crate::http::{Request, decode, limited};

const PROBE_LIMIT: Duration = Duration::from_secs(10);
const LOGIN_LIMIT: Duration = Duration::from_secs(30);
/// Giving up on a refresh can lose a pair that the station has already rotated, so this is long.
/// Chrome ends a worker's event after five minutes.
const ROTATION_LIMIT: Duration = Duration::from_secs(240);

/// Asks what the station announces, which also shows that the address is one.
pub async fn status(station: &BaseUrl) -> Result<AuthStatus, ApiError> {
    match call(station, Request::get("/api/auth/status"), PROBE_LIMIT).await {
        Ok(body) => decode(&body),
        Err(
            ApiError::NotFound
            | ApiError::Refused {
                status: 400..=499, ..
            },
        ) => Err(ApiError::NotAStation),
        Err(error) => Err(error),
    }
}

/// The version of a station that is up, if it tells.
pub async fn health(station: &BaseUrl) -> Result<Option<String>, ApiError> {
    #[derive(Deserialize)]
    struct Health {
        version: String,
    }
    match call(station, Request::get("/health"), PROBE_LIMIT)
        .await
        .and_then(|body| decode(&body))
    {
        Ok(Health { version }) => Ok(Some(version)),
        // The route is optional, and a proxy may pass on only `/api`.
        Err(
            ApiError::NotFound
            | ApiError::NotAStation
            | ApiError::Redirected
            | ApiError::Refused {
                status: 400..=499, ..
            },
        ) => status(station).await.map(|_| None),
        Err(error) => Err(error),
    }
}

pub(crate) async fn login(station: &BaseUrl, login: &LoginRequest) -> Result<Auth, ApiError> {
    match call(
        station,
        Request::post("/api/auth/login", login)?,
        LOGIN_LIMIT,
    )
    .await
    {
        Ok(body) => decode(&body),
        Err(ApiError::Refused { status: 401, .. }) => Err(ApiError::WrongPassword),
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
pub async fn revoke(
    Discarded {
        base_url,
        refresh_token,
    }: Discarded,
) -> Result<(), ApiError> {
    if status(&base_url).await?.extras.contains(&Extra::Logout) {
        let request = Request::post("/api/auth/logout", &RefreshRequest { refresh_token })?;
        call(&base_url, request, PROBE_LIMIT).await?;
    }
    Ok(())
}

async fn call(
    station: &BaseUrl,
    request: Request<'_>,
    limit: Duration,
) -> Result<Vec<u8>, ApiError> {
    limited(limit, async {
        request.send(station, None).await?.read_all().await
    })
    .await
}
