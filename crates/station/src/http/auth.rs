//! Signing in, refreshing and signing out.

use std::time::{Duration, SystemTime};

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use protocol::{AuthStatus, Extra};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{ApiError, Body, Reply, Shared, ok};
use crate::accounts::{FAILURES_PER_ACCOUNT, SignIn};
use crate::limits::PUBLIC_REQUEST_BYTES;
use crate::secret::Secret;
use crate::store::{Grant, Reuse, User};

/// The protocol's quotas are numbers, and this station has none.
const NO_QUOTA: i32 = i32::MAX;

type Small<T> = Body<T, PUBLIC_REQUEST_BYTES>;

#[derive(Deserialize)]
pub struct Credentials {
    email: Option<String>,
    password: Option<Secret>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Refresh {
    refresh_token: Option<Secret>,
}

impl Refresh {
    fn token(self) -> Reply<Secret> {
        self.refresh_token
            .ok_or_else(|| ApiError::bad_request("Refresh token is required"))
    }
}

pub async fn status() -> Json<AuthStatus> {
    use Extra::*;
    Json(AuthStatus {
        auth_enabled: true,
        extras: vec![
            Paging,
            Cancel,
            Logout,
            KeepAlive,
            Verbatim,
            GatedWrites,
            Plugins,
            Guidance,
            Sight,
            Link,
            Lasting,
            NoteEditing,
        ],
    })
}

pub async fn login(
    State(station): Shared,
    Body(credentials): Small<Credentials>,
) -> Reply<Response> {
    let Credentials {
        email: Some(email),
        password: Some(password),
    } = credentials
    else {
        return Err(ApiError::bad_request("Email and password are required"));
    };
    match station.accounts.sign_in(&email, &password).await? {
        SignIn::Granted(grant) => Ok(signed_in(&grant).into_response()),
        SignIn::Wrong => Err(ApiError::Denied("Invalid email or password")),
        SignIn::Throttled(wait) => Ok(throttled(wait)),
    }
}

/// Chrome can stop an extension's worker between this reply and its storing the pair, which would
/// sign the user out. Only an extension's request gets this far with an `Origin`.
pub async fn refresh(
    State(station): Shared,
    headers: HeaderMap,
    Body(body): Small<Refresh>,
) -> Reply {
    let reuse = if headers.contains_key(header::ORIGIN) {
        Reuse::UntilSuccessorIsUsed
    } else {
        Reuse::Never
    };
    let grant = station.accounts.refresh(&body.token()?, reuse)?;
    Ok(signed_in(&grant.ok_or(ApiError::Denied(
        "Invalid or expired refresh token",
    ))?))
}

/// Needs no access token, since that may have expired. An unknown token is signed out already.
pub async fn logout(State(station): Shared, Body(body): Small<Refresh>) -> Reply {
    station.store.sign_out(&body.token()?)?;
    Ok(ok())
}

pub async fn me(user: User) -> Json<Value> {
    let mut user = describe(&user);
    user["notes"] = Value::Null;
    user["features"] = json!({"memory": false, "sync": false});
    Json(json!({"user": user}))
}

pub async fn usage(State(station): Shared, user: User) -> Reply {
    let (messages, tokens) = station.store.recent_use(&user)?;
    let usage = json!({"today_messages": messages, "month_tokens": tokens, "daily_limit": NO_QUOTA, "monthly_limit": NO_QUOTA});
    Ok(Json(json!({"usage": usage})))
}

fn signed_in(
    Grant {
        user,
        access,
        refresh,
    }: &Grant,
) -> Json<Value> {
    Json(
        json!({"accessToken": access.expose(), "refreshToken": refresh.expose(), "user": describe(user)}),
    )
}

fn describe(user: &User) -> Value {
    json!({
        "id": user.id.as_str(),
        "email": user.email,
        "nickname": user.email.split('@').next(),
        "role": if user.is_owner { "super" } else { "team" },
        "profiles": [],
        "daily_message_limit": NO_QUOTA,
        "monthly_token_limit": NO_QUOTA,
        "locale": "en",
    })
}

fn throttled(wait: Duration) -> Response {
    let seconds = wait.as_secs() + 1;
    let reset = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_secs()
        + seconds;
    let headers = [
        ("retry-after", seconds.to_string()),
        ("x-ratelimit-limit", FAILURES_PER_ACCOUNT.to_string()),
        ("x-ratelimit-remaining", 0.to_string()),
        ("x-ratelimit-reset", reset.to_string()),
    ];
    let error = format!("Too many wrong passwords. Try again in {seconds} seconds.");
    (
        StatusCode::TOO_MANY_REQUESTS,
        headers,
        Json(json!({"error": error})),
    )
        .into_response()
}
