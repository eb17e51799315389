//! The plugins of a station on this computer.

use std::time::Duration;

use actions::CapabilityPermit;
use extension_state::{
    address::BaseUrl,
    api_error::ApiError,
    registry::{Station, StationId},
};
use protocol::{
    AcceptRequest, CapabilityRequest, CapabilityResult, Extra, PluginList, SignInPage,
    SignInRequest,
};
use serde::de::IgnoredAny;

use crate::{Api, auth, http::limited};

/// A station on this computer that is up answers at once.
const STATUS_LIMIT: Duration = Duration::from_secs(3);
/// Listing waits for the plugins that changed to load again.
const LIST_LIMIT: Duration = Duration::from_secs(10);

/// Whether the station announces plugins.
pub async fn are_at(station: &BaseUrl) -> Result<bool, ApiError> {
    match limited(STATUS_LIMIT, auth::status(station)).await {
        Ok(status) => Ok(status.extras.contains(&Extra::Plugins)),
        Err(ApiError::NotAStation) => Ok(false),
        Err(error) => Err(error),
    }
}

/// Also has the station reload its changed dev plugins. `None` for any account but its owner.
pub async fn list(lender: &StationId) -> Result<Option<PluginList>, ApiError> {
    match limited(LIST_LIMIT, Api::new(lender.clone()).get("/api/plugins")).await {
        Err(ApiError::Refused { status: 403, .. }) => Ok(None),
        listed => listed.map(Some),
    }
}

/// The same of a station that may have none.
pub async fn of(station: &Station) -> Result<Option<PluginList>, ApiError> {
    match are_at(&station.base_url).await? {
        true => list(&station.id).await,
        false => Ok(None),
    }
}

/// Makes the very call that the gate allowed.
pub async fn call(
    lender: &StationId,
    permit: CapabilityPermit,
) -> Result<CapabilityResult, ApiError> {
    let call = permit.into_call();
    let request = CapabilityRequest {
        capability: call.name,
        input: call.input,
        revision: call.definition.map(|it| it.revision),
    };
    Api::new(lender.clone())
        .post("/api/plugins/call", &request)
        .await
}

/// Accepts an MCP server's word that some of its tools only read, or takes that back.
pub async fn accept(lender: &StationId, request: &AcceptRequest) -> Result<(), ApiError> {
    let api = Api::new(lender.clone());
    api.post::<_, IgnoredAny>("/api/plugins/accept", request)
        .await
        .map(drop)
}

/// Begins a sign-in to an MCP server, and gives the address where the user is to finish it.
pub async fn sign_in(lender: &StationId, server: String) -> Result<String, ApiError> {
    let api = Api::new(lender.clone());
    let page: SignInPage = api
        .post("/api/plugins/sign-in", &SignInRequest { server })
        .await?;
    Ok(page.url)
}
