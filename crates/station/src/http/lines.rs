//! A reply of JSON lines that may last for as long as the station does.

use std::time::Duration;

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures::{Stream, StreamExt};
use serde::Serialize;

use crate::Station;

pub const PING_EVERY: Duration = Duration::from_secs(10);

/// An empty line fills each silence.
pub fn json_lines(
    station: &Station,
    items: impl Stream<Item: Serialize + Send> + Send + 'static,
) -> Response {
    let items = Box::pin(items.take_until(station.turns.stopping().cancelled_owned()));
    let lines = futures::stream::unfold(items, |mut items| async {
        let line = match tokio::time::timeout(PING_EVERY, items.next()).await {
            Ok(item) => serde_json::to_string(&item?),
            Err(_) => Ok(String::new()),
        };
        Some((line.map(|line| line + "\n"), items))
    });
    let kind = [(header::CONTENT_TYPE, "application/x-ndjson")];
    (kind, Body::from_stream(lines)).into_response()
}
