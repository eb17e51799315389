//! The service worker. `public/worker.js` registers its listeners and calls the exports here.
//!
//! Invariant: this is the registry's only writer, one read-modify-write at a time, and the only
//! place where a refresh token is spent. Chrome may stop it at any moment, so it keeps nothing
//! but the requests in flight.

mod changes;
mod menu;
mod refresh;
mod store;

use chrome::json::{from_js, to_js};
use client::{ApiError, browser_fault};
use extension_state::worker::{Reply, Request};
use protocol::AccessToken;
use wasm_bindgen::prelude::*;

fn main() {
    std::panic::set_hook(Box::new(|panic| report(panic)));
    wasm_bindgen_futures::spawn_local(async { _ = client::revocations::retry().await });
}

/// Answers a message from one of the extension's own pages.
#[wasm_bindgen]
pub async fn answer(message: JsValue) -> JsValue {
    to_js(&Reply::new(serve(&message).await)).unwrap_or_default()
}

async fn serve(message: &JsValue) -> Result<Option<AccessToken>, ApiError> {
    match from_js(message).map_err(browser_fault)? {
        Request::Refresh {
            station_id,
            rejected,
        } => refresh::run(&station_id, rejected).await.map(Some),
        Request::Change { changes } => changes::apply(changes).await.map(|()| None),
    }
}

/// For a failure that no page is waiting to hear of. Chrome lists it under the extension's errors.
fn report(failure: impl std::fmt::Display) {
    web_sys::console::error_1(&failure.to_string().into());
}
