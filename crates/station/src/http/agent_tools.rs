//! Calling one of the station's tools directly, which is how a client saves to knowledge.

use axum::Json;
use axum::extract::{Path, State};
use axum::response::Response;
use protocol::{CallId, ToolReply, ToolRequest};
use serde_json::{Value, json};

use super::{ApiError, Body, Reply, Shared};
use crate::Station;
use crate::profile::{self, Profile};
use crate::store::User;
use crate::tools::ToolError;

pub async fn call(
    State(station): Shared,
    Path(name): Path<String>,
    user: Reply<User>,
    body: Reply<Body<ToolRequest<Value>>>,
) -> Result<Json<ToolReply>, Response> {
    let outcome = async { run(&station, &user?, name, body?.0).await };
    outcome
        .await
        .map(Json)
        .map_err(ApiError::into_agent_response)
}

async fn run(
    station: &Station,
    user: &User,
    name: String,
    request: ToolRequest<Value>,
) -> Reply<ToolReply> {
    let profile = request
        .profile_id
        .as_ref()
        .map_or(Ok(profile::TEAM), Profile::find)?;
    let tools = station.toolbox(user, profile);
    let unavailable = || {
        ApiError::Forbidden(format!(
            "The profile \"{}\" has no tool \"{name}\".",
            profile.name
        ))
    };
    let tool = tools.get(&name).ok_or_else(unavailable)?;
    if tool.writes() && !request.confirm {
        return Err(ApiError::BadRequest(format!(
            "The tool \"{name}\" writes, so it needs \"confirm\": true."
        )));
    }
    let output = match tool.call(CallId::from("direct"), request.input).await {
        Ok(output) => output,
        Err(ToolError::Failed(error)) => json!({"error": error}),
        Err(ToolError::Store(error)) => return Err(error.into()),
        Err(invalid @ ToolError::Invalid(_)) => return Err(ApiError::bad_request(invalid)),
    };
    Ok(ToolReply { tool: name, output })
}
