//! The routes by which the owner's browser holds the link.

use axum::extract::State;
use axum::response::Response;
use futures::stream::unfold;
use protocol::link::{Order, Report, Workflows};

use super::lines::{PING_EVERY, json_lines};
use super::visitor::Local;
use super::{ApiError, Body, Owner, Reply, Shared, ok};

pub async fn open(
    State(station): Shared,
    _: Owner,
    _: Local,
    Body(workflows): Body<Workflows>,
) -> Reply<Response> {
    let linked = (station.link.open(workflows)).ok_or(ApiError::Conflict(
        "Another browser is linked to this station.".into(),
    ))?;
    let link = station.link.clone();
    let orders = unfold((linked, link), async |(mut linked, link)| {
        link.sweep();
        let order = tokio::time::timeout(PING_EVERY, linked.orders.recv()).await;
        Some((order.unwrap_or(Some(Order::Ping))?, (linked, link)))
    });
    Ok(json_lines(&station, orders))
}

pub async fn report(
    State(station): Shared,
    _: Owner,
    _: Local,
    Body(report): Body<Report>,
) -> Reply {
    station.link.report(report);
    Ok(ok())
}
