//! Listing and calling plugins and MCP servers, which is how the side panel borrows them.

use axum::Json;
use axum::extract::State;
use protocol::{
    AcceptRequest, CapabilityRequest, CapabilityResult, PluginList, SignInPage, SignInRequest,
};

use super::{ApiError, Body, Reply, Shared};
use crate::mcp_servers::SignIn;
use crate::store::User;

pub async fn list(State(station): Shared, user: User) -> Reply<Json<PluginList>> {
    admit(&user)?;
    Ok(Json(station.plugins.refresh().await.list()))
}

pub async fn call(
    State(station): Shared,
    user: User,
    Body(request): Body<CapabilityRequest>,
) -> Reply<Json<CapabilityResult>> {
    admit(&user)?;
    Ok(Json(station.plugins.answer(request).await))
}

pub async fn accept(
    State(station): Shared,
    user: User,
    Body(request): Body<AcceptRequest>,
) -> Reply {
    admit(&user)?;
    let server = station.mcp_servers.named(&request.server);
    (server.and_then(|server| server.accept(&request.tools))).map_err(ApiError::BadRequest)?;
    Ok(super::ok())
}

pub async fn sign_in(
    State(station): Shared,
    user: User,
    Body(SignInRequest { server }): Body<SignInRequest>,
) -> Reply<Json<SignInPage>> {
    admit(&user)?;
    let server = station
        .mcp_servers
        .named(&server)
        .map_err(ApiError::BadRequest)?;
    let sign_in = SignIn::begin(server).await.map_err(ApiError::BadRequest)?;
    let url = sign_in.page().to_owned();
    // How it ends is shown in the tab that the user signs in with.
    tokio::spawn(sign_in.finish());
    Ok(Json(SignInPage { url }))
}

fn admit(user: &User) -> Reply<()> {
    let refusal = "Plugins belong to this station's owner, its first account.";
    (user.is_owner.then_some(())).ok_or_else(|| ApiError::Forbidden(refusal.into()))
}
