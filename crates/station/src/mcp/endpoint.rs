//! Streamable HTTP. The station's guard has checked `Host` and `Origin`, and its router the token.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use futures::StreamExt;
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::local::LocalSessionManager,
};
use tokio_util::sync::CancellationToken;

use super::Server;
use crate::Station;
use crate::limits::{LINK_CALL_BYTES, LINK_CLIENT_IDLE};
use crate::link::Browser;

pub const PATH: &str = "/mcp";

#[derive(Clone)]
pub struct Endpoint(StreamableHttpService<Server, LocalSessionManager>);

/// Cancelled once nobody reads the reply. Before the protocol's 2026 revision that cancels no
/// request, but a card must not wait on behalf of a client that has gone.
#[derive(Clone, Default)]
pub struct HungUp(pub CancellationToken);

impl Endpoint {
    pub fn new(station: &Station) -> Self {
        let browser = Browser::Here(station.link.clone());
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(LINK_CLIENT_IDLE);
        let config = StreamableHttpServerConfig::default()
            .with_max_request_body_bytes(LINK_CALL_BYTES)
            .with_cancellation_token(station.turns.stopping());
        let server = move || Ok(Server::over_http(browser.clone()));
        Self(StreamableHttpService::new(
            server,
            Arc::new(sessions),
            config,
        ))
    }

    pub async fn answer(&self, mut request: Request) -> Response {
        let hung_up = HungUp::default();
        let reading = hung_up.0.clone().drop_guard();
        request.extensions_mut().insert(hung_up);
        self.0.handle(request).await.map(|body| {
            let chunks = Body::new(body).into_data_stream();
            Body::from_stream(chunks.inspect(move |_| _ = &reading))
        })
    }
}
