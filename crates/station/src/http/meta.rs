//! What the station says about itself.

use std::time::Instant;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde_json::{Value, json};

use super::{ApiError, Shared};
use crate::profile::{self, Profile};
use crate::store::User;

pub async fn welcome() -> &'static str {
    "This is a Greenhouse Bridge station. Add its address on the extension's options page.\n"
}

pub async fn health(State(station): Shared) -> (StatusCode, Json<Value>) {
    let began = Instant::now();
    let connected = station.store.ping().await.is_ok();
    let (code, status) = if connected {
        (StatusCode::OK, "ok")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "down")
    };
    let database = json!({"connected": connected, "latency_ms": began.elapsed().as_millis()});
    (
        code,
        Json(
            json!({"status": status, "version": env!("CARGO_PKG_VERSION"), "revision": "unknown", "database": database}),
        ),
    )
}

pub async fn bootstrap() -> Json<Value> {
    Json(json!({"product_name": null, "logo": null, "theme_tokens": null, "team_avatar": null}))
}

pub async fn profiles(State(station): Shared, user: User) -> Json<Value> {
    let model = station.models.settings();
    let choices: Vec<_> = model
        .offered()
        .iter()
        .map(|name| json!({"id": name, "label": name}))
        .collect();
    let describe = |profile: &Profile| {
        let tools = station.toolbox(&user, profile);
        json!({
            "id": profile.id,
            "name": profile.name,
            "description": profile.description,
            "model": {"provider": "openai-compatible", "model": model.name.as_deref().unwrap_or_default()},
            "model_choices": choices,
            "tools": Vec::from_iter(tools.specs().map(|tool| &tool.name)),
            "max_steps": profile.max_steps,
            "tool_choice": "auto",
            "system_prompt": crate::agent::ROLE,
            "capabilities": [],
            "is_custom": false,
            "usage": null,
        })
    };
    Json(json!({"profiles": profile::ALL.map(describe)}))
}

pub async fn unknown_route(_: User) -> ApiError {
    ApiError::NotFound("Route")
}
