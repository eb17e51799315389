//! The routes by which the owner's browser holds the link.

use axum::extract::State;
use axum::response::Response;
use futures::stream::unfold;
use protocol::link::{Order, Report, Workflows};

use super::lines::{PING_EVERY, json_lines};
use super::{ApiError, Body, Reply, Shared, ok};
use crate::store::User;

pub async fn open(
    State(station): Shared,
    user: User,
    Body(workflows): Body<Workflows>,
) -> Reply<Response> {
    admit(&user)?;
    let linked = (station.link.open(workflows)).ok_or(ApiError::Conflict(
        "Another browser is linked to this station.",
    ))?;
    let link = station.link.clone();
    let orders = unfold((linked, link), async |(mut linked, link)| {
        link.sweep();
        let order = tokio::time::timeout(PING_EVERY, linked.orders.recv()).await;
        Some((order.unwrap_or(Some(Order::Ping))?, (linked, link)))
    });
    Ok(json_lines(&station, orders))
}

pub async fn report(State(station): Shared, user: User, Body(report): Body<Report>) -> Reply {
    admit(&user)?;
    station.link.report(report);
    Ok(ok())
}

fn admit(user: &User) -> Reply<()> {
    let refusal = "Only the browser of this station's owner, its first account, can be linked.";
    (user.is_owner.then_some(())).ok_or_else(|| ApiError::Forbidden(refusal.into()))
}
