//! Listing and calling plugins, which is how the side panel borrows them.

use axum::Json;
use axum::extract::State;
use protocol::{CapabilityRequest, CapabilityResult, PluginList};

use super::{ApiError, Body, Reply, Shared};
use crate::store::User;

pub async fn list(State(station): Shared, user: User) -> Reply<Json<PluginList>> {
    admit(&user)?;
    Ok(Json(station.plugins.refresh().await.list()))
}

pub async fn call(
    State(station): Shared,
    user: User,
    Body(CapabilityRequest { capability, input }): Body<CapabilityRequest>,
) -> Reply<Json<CapabilityResult>> {
    admit(&user)?;
    Ok(Json(station.plugins.call(&capability, input).await))
}

fn admit(user: &User) -> Reply<()> {
    let refusal = "Plugins belong to this station's owner, its first account.";
    (user.is_owner.then_some(())).ok_or_else(|| ApiError::Forbidden(refusal.into()))
}
