//! Signing in, refreshing and signing out.

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use protocol::{AuthStatus, Extra};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{ApiError, Body, Reply, Shared, Visitor, ok};
use crate::accounts::AccountError;
use crate::limits::PUBLIC_REQUEST_BYTES;
use crate::secret::Secret;
use crate::store::{Grant, Reuse, User};

/// The protocol's quotas are numbers, and this station has none.
const NO_QUOTA: i32 = i32::MAX;

pub type Small<T> = Body<T, PUBLIC_REQUEST_BYTES>;

#[derive(Deserialize)]
pub struct Credentials {
    email: Option<String>,
    password: Option<Secret>,
}

impl Credentials {
    pub fn both(self) -> Reply<(String, Secret)> {
        (self.email.zip(self.password))
            .ok_or_else(|| ApiError::bad_request("Email and password are required"))
    }
}

#[derive(Deserialize)]
pub struct PasswordChange {
    current: Secret,
    new: Secret,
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

pub async fn status(State(station): Shared, visitor: Visitor) -> Json<AuthStatus> {
    use Extra::*;
    let mut extras = vec![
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
        SafeHistory,
        Accounts,
        ModelSetup,
    ];
    extras.extend(station.settings.pairs().then_some(Pairing));
    extras.retain(|extra| visitor.is_local || *extra != Link);
    Json(AuthStatus {
        auth_enabled: true,
        extras,
    })
}

pub async fn login(
    State(station): Shared,
    visitor: Visitor,
    Body(credentials): Small<Credentials>,
) -> Reply {
    let (email, password) = credentials.both()?;
    let grant = station
        .accounts
        .sign_in(&email, &password, &visitor.address);
    Ok(signed_in(&grant.await?))
}

/// Every sign-in of the account ends, and the caller gets a new one.
pub async fn change_password(
    State(station): Shared,
    visitor: Visitor,
    user: User,
    Body(PasswordChange { current, new }): Small<PasswordChange>,
) -> Reply {
    let accounts = &station.accounts;
    match accounts
        .check(&user.email, &current, &visitor.address)
        .await
    {
        // A 401 would tell the client that its token is no good.
        Err(AccountError::WrongPassword) => {
            return Err(ApiError::Forbidden("The current password is wrong.".into()));
        }
        checked => accounts.set_password(&checked?.user, &new).await?,
    }
    Ok(signed_in(&accounts.grant(user).await?))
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
    let grant = station.accounts.refresh(&body.token()?, reuse).await?;
    Ok(signed_in(&grant.map_err(ApiError::SignedOut)?))
}

/// Needs no access token, since that may have expired. An unknown token is signed out already.
pub async fn logout(State(station): Shared, Body(body): Small<Refresh>) -> Reply {
    station.store.sign_out(&body.token()?).await?;
    Ok(ok())
}

pub async fn me(user: User) -> Json<Value> {
    let mut user = describe(&user);
    user["notes"] = Value::Null;
    user["features"] = json!({"memory": false, "sync": false});
    Json(json!({"user": user}))
}

pub async fn usage(State(station): Shared, user: User) -> Reply {
    let (messages, tokens) = station.store.recent_use(&user).await?;
    let usage = json!({"today_messages": messages, "month_tokens": tokens, "daily_limit": NO_QUOTA, "monthly_limit": NO_QUOTA});
    Ok(Json(json!({"usage": usage})))
}

pub(super) fn signed_in(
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
