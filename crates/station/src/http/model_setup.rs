//! The owner's routes for choosing the model.

use std::sync::Arc;

use axum::extract::State;
use axum::routing::{get, post};
use axum::{Json, Router};
use protocol::model_setup::{Choice, LIST, MODEL, Outcome, Server, Setup, Tested};

use super::auth::Small;
use super::extract::Owner;
use super::{ApiError, Body, Reply, Shared};
use crate::Station;
use crate::model_setup::Failure;

pub fn routes() -> Router<Arc<Station>> {
    Router::new()
        .route(MODEL, get(show).post(choose))
        .route(LIST, post(list))
}

async fn show(State(station): Shared, _: Owner) -> Reply<Json<Setup>> {
    Ok(Json(Setup {
        is_shared: station.store.is_shared(),
        ..station.models.setup()
    }))
}

async fn list(
    State(station): Shared,
    _: Owner,
    Body(server): Small<Server>,
) -> Reply<Json<Outcome<Vec<String>>>> {
    Ok(told(station.models.list(&server).await))
}

async fn choose(
    State(station): Shared,
    _: Owner,
    Body(choice): Small<Choice>,
) -> Reply<Json<Outcome<Tested>>> {
    if station.store.is_shared() {
        return Err(ApiError::Conflict(
            "Several stations can share this database, so set the model in each one's settings."
                .into(),
        ));
    }
    Ok(told(station.models.choose(&choice).await))
}

/// The model server's refusal is this request's finding. As a status, its 401 would pass for ours.
fn told<T>(result: Result<T, Failure>) -> Json<Outcome<T>> {
    Json(match result {
        Ok(done) => Outcome::Done(done),
        Err(Failure { cause, detail }) => Outcome::Failed { cause, detail },
    })
}
