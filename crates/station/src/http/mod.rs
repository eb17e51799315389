//! The station protocol over HTTP. A handler that takes a [`User`](crate::store::User) needs a sign-in.

mod accounts;
mod agent_tools;
mod auth;
mod browser;
mod chat;
mod error;
mod extract;
mod guard;
mod knowledge;
mod lines;
mod link;
mod messages;
mod meta;
mod model_setup;
mod pairing;
mod plugins;
mod sessions;
mod upload;
mod visitor;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, patch, post};
use axum::serve::ListenerExt;
use axum::{Json, Router, middleware};
use serde_json::{Value, json};
use tokio::net::TcpListener;

pub use error::ApiError;
pub use extract::{Body, Owner};
pub use visitor::Visitor;

use crate::Station;

/// How long open connections get to finish once the station is told to stop.
const GRACE: Duration = Duration::from_secs(2);

pub type Shared = axum::extract::State<Arc<Station>>;
pub type Reply<T = Json<Value>> = Result<T, ApiError>;

pub fn router(station: Arc<Station>) -> Router {
    Router::new()
        .route("/", get(meta::welcome))
        .route("/health", get(meta::health))
        .route("/api/bootstrap", get(meta::bootstrap))
        .route("/api/profiles", get(meta::profiles))
        .route("/api/auth/status", get(auth::status))
        .route("/api/auth/login", post(auth::login))
        .route("/api/auth/refresh", post(auth::refresh))
        .route("/api/auth/logout", post(auth::logout))
        .route("/api/auth/password", post(auth::change_password))
        .route("/api/accounts", get(accounts::list).post(accounts::add))
        .route(
            "/api/accounts/{account}",
            patch(accounts::change).delete(accounts::delete),
        )
        .route("/api/auth/me", get(auth::me))
        .route("/api/auth/me/usage", get(auth::usage))
        .route("/api/sessions", get(sessions::list).post(sessions::create))
        .route(
            "/api/sessions/{session}",
            get(messages::whole_session)
                .patch(sessions::update)
                .delete(sessions::delete),
        )
        .route(
            "/api/sessions/{session}/pin",
            post(sessions::pin).delete(sessions::unpin),
        )
        .route(
            "/api/sessions/{session}/generate-title",
            post(sessions::generate_title),
        )
        .route(
            "/api/sessions/{session}/regenerate",
            post(messages::regenerate),
        )
        .route("/api/sessions/{session}/messages", get(messages::page))
        .route(
            "/api/sessions/{session}/messages/{message}",
            patch(messages::edit),
        )
        .route("/api/chat", post(chat::start))
        .route("/api/chat/attach", post(chat::attach))
        .route("/api/chat/cancel", post(chat::cancel))
        .route("/api/client-tools/result", post(chat::action_result))
        .route("/api/agent/tools/{tool}/call", post(agent_tools::call))
        .route("/api/knowledge/search", get(knowledge::search))
        .route("/api/knowledge/docs", get(knowledge::list))
        .route(
            "/api/knowledge/docs/{slug}",
            get(knowledge::read)
                .patch(knowledge::edit)
                .delete(knowledge::delete),
        )
        .route("/api/plugins", get(plugins::list))
        .route("/api/plugins/call", post(plugins::call))
        .route("/api/plugins/accept", post(plugins::accept))
        .route("/api/plugins/sign-in", post(plugins::sign_in))
        .route("/api/upload", post(upload::receive))
        .route("/api/upload/{id}", get(upload::fetch))
        .route(protocol::link::OPEN, post(link::open))
        .route(protocol::link::REPORT, post(link::report))
        .merge(browser::routes(&station))
        .merge(model_setup::routes())
        .merge(pairing::routes())
        .fallback(meta::unknown_route)
        // Bodies are read through `extract::read_body`, whose refusals name the limit.
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(
            Arc::clone(&station),
            guard::admit,
        ))
        .with_state(station)
}

/// Serves until `stop` completes, then ends running turns so that their partial answers are kept.
pub async fn serve(
    station: Arc<Station>,
    listener: TcpListener,
    stop: impl Future<Output = ()>,
) -> io::Result<()> {
    // Otherwise small stream events wait on the client's delayed acknowledgements.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    let routes = router(Arc::clone(&station)).into_make_service_with_connect_info::<SocketAddr>();
    let server = axum::serve(listener, routes)
        .with_graceful_shutdown(station.turns.stopping().cancelled_owned());
    let mut server = tokio::spawn(server.into_future());
    tokio::select! {
        ended = &mut server => return ended?,
        () = stop => station.turns.stop_all().await,
    }
    let _ = tokio::time::timeout(GRACE, server).await;
    Ok(())
}

fn ok() -> Json<Value> {
    Json(json!({"ok": true}))
}
