//! The owner's view of a team's accounts.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::auth::{Credentials, Small};
use super::extract::Owner;
use super::{ApiError, Body, Reply, Shared, ok};
use crate::Station;
use crate::store::Account;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    disabled: bool,
}

fn describe(account: &Account) -> Value {
    json!({
        "id": account.user.id.as_str(),
        "email": account.user.email,
        "is_owner": account.user.is_owner,
        "disabled": account.is_disabled,
        "month_tokens": account.month_tokens,
        "total_tokens": account.total_tokens,
    })
}

async fn find(station: &Station, id: &str) -> Reply<Account> {
    let mut accounts = station.store.accounts().await?.into_iter();
    (accounts.find(|account| account.user.id.as_str() == id)).ok_or(ApiError::NotFound("Account"))
}

pub async fn list(State(station): Shared, _: Owner) -> Reply {
    let accounts = station.store.accounts().await?;
    Ok(Json(
        json!({"accounts": Value::from_iter(accounts.iter().map(describe))}),
    ))
}

pub async fn add(
    State(station): Shared,
    _: Owner,
    Body(credentials): Small<Credentials>,
) -> Reply<(StatusCode, Json<Value>)> {
    let (email, password) = credentials.both()?;
    let user = station.accounts.add(&email, &password).await?;
    let account = describe(&find(&station, user.id.as_str()).await?);
    Ok((StatusCode::CREATED, Json(json!({"account": account}))))
}

pub async fn change(
    State(station): Shared,
    _: Owner,
    Path(id): Path<String>,
    Body(Change { disabled }): Small<Change>,
) -> Reply {
    let mut account = find(&station, &id).await?;
    (station.accounts.set_disabled(&account.user, disabled)).await?;
    if disabled {
        station.turns.cancel_all_of(&account.user.id);
    }
    account.is_disabled = disabled;
    Ok(Json(json!({"account": describe(&account)})))
}

pub async fn delete(State(station): Shared, _: Owner, Path(id): Path<String>) -> Reply {
    let user = find(&station, &id).await?.user;
    station.accounts.delete(&user).await?;
    station.turns.cancel_all_of(&user.id);
    Ok(ok())
}
