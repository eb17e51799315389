//! The routes by which `bridge-station mcp`, `browser` and `workflow run` reach the linked browser.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, post};
use axum::{Json, Router};
use protocol::link::{Client, Workflows};

use super::extract::bearer;
use super::lines::json_lines;
use super::visitor::Local;
use super::{ApiError, Body, Reply, Shared, ok};
use crate::limits::LINK_CALL_BYTES;
use crate::link::{Browser, Call};
use crate::{Station, mcp};

/// These and `/mcp` take the token in the data folder, and no account's.
pub fn routes(station: &Arc<Station>) -> Router<Arc<Station>> {
    let endpoint = mcp::Endpoint::new(station);
    Router::new()
        .route(mcp::PATH, any(async move |it| endpoint.answer(it).await))
        .route("/api/browser/call", post(call))
        .route("/api/browser/workflows", post(workflows))
        .route("/api/browser/watch", post(watch))
        .route("/api/browser/missed", post(missed))
        .route_layer(middleware::from_fn_with_state(station.clone(), admit))
}

async fn admit(State(station): Shared, _: Local, request: Request, next: Next) -> Response {
    let own = station.door().token();
    let own = own.inspect_err(|error| tracing::error!("The MCP token cannot be read: {error}"));
    // Comparing digests takes a time that says nothing of the token.
    match (own, bearer(request.headers())) {
        (Ok(own), Some(given)) if own.digest() == given.digest() => next.run(request).await,
        _ => {
            let advice =
                "This needs the bearer token that `bridge-station mcp --print-config http` shows.";
            (
                [(header::WWW_AUTHENTICATE, "Bearer")],
                ApiError::Denied(advice),
            )
                .into_response()
        }
    }
}

async fn call(State(station): Shared, Body(call): Body<Call, LINK_CALL_BYTES>) -> Response {
    let mut updates = station.link.call(call);
    json_lines(
        &station,
        futures::stream::poll_fn(move |it| updates.poll_recv(it)),
    )
}

async fn workflows(State(station): Shared) -> Json<Option<Workflows>> {
    Json(Browser::Here(station.link.clone()).workflows().await)
}

async fn watch(State(station): Shared, Body(client): Body<Option<Client>>) -> Response {
    json_lines(&station, Browser::Here(station.link.clone()).watch(client))
}

async fn missed(State(station): Shared, Body((client, request)): Body<(Client, String)>) -> Reply {
    station.link.missed(&client, &request);
    Ok(ok())
}
