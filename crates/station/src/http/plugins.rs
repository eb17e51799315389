//! Listing and calling plugins and MCP servers, which is how the side panel borrows them.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use protocol::{
    AcceptRequest, CapabilityRequest, CapabilityResult, PluginList, SignInPage, SignInRequest,
};

use super::{ApiError, Body, Owner, Reply, Shared};
use crate::mcp_servers::SignIn;

/// The panel gives a listing 10 s, and one plugin's slow start must not cost it the others.
const LOAD_PATIENCE: Duration = Duration::from_secs(6);

pub async fn list(State(station): Shared, _: Owner) -> Reply<Json<PluginList>> {
    Ok(Json(
        station.plugins.refresh_within(LOAD_PATIENCE).await.list(),
    ))
}

pub async fn call(
    State(station): Shared,
    _: Owner,
    Body(request): Body<CapabilityRequest>,
) -> Reply<Json<CapabilityResult>> {
    Ok(Json(station.plugins.answer(request).await))
}

pub async fn accept(State(station): Shared, _: Owner, Body(request): Body<AcceptRequest>) -> Reply {
    let server = station.mcp_servers.named(&request.server);
    (server.and_then(|server| server.accept(&request.tools))).map_err(ApiError::BadRequest)?;
    Ok(super::ok())
}

pub async fn sign_in(
    State(station): Shared,
    _: Owner,
    Body(SignInRequest { server }): Body<SignInRequest>,
) -> Reply<Json<SignInPage>> {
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
