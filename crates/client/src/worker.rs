//! Asking the worker, which alone writes the registry.

use std::{cell::RefCell, time::Duration};

use chrome::json::{from_js, to_js};
use chrome::{ChromeError, runtime::send_message};
use extension_state::api_error::ApiError;
use extension_state::registry::{Change, StationId};
use extension_state::worker::{Reply, Request};
use js_sys::{Function, Promise};
use protocol::AccessToken;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

use crate::browser_fault;

/// A worker that panics sends no reply. One that is merely slow carries on after this.
const REPLY_LIMIT: Duration = Duration::from_secs(45);

thread_local!(static ANSWER: RefCell<Option<Function>> = const { RefCell::new(None) });

/// For code that runs in the worker, which gets none of its own messages.
pub fn answer_with(answer: Function) {
    ANSWER.set(Some(answer));
}

pub(crate) async fn change(changes: Vec<Change>) -> Result<(), ApiError> {
    ask(&Request::Change { changes }).await
}

/// Resolves once a token that succeeds `rejected` is stored.
pub(crate) async fn refresh(station: &StationId, rejected: AccessToken) -> Result<(), ApiError> {
    ask(&Request::Refresh {
        station_id: station.clone(),
        rejected: Some(rejected),
    })
    .await
}

async fn ask_directly(answer: Function, request: &Request) -> Result<Reply, ChromeError> {
    let reply = Promise::resolve(&answer.call1(&JsValue::NULL, &to_js(request)?)?);
    from_js(&JsFuture::from(reply).await?)
}

async fn ask(request: &Request) -> Result<(), ApiError> {
    if let Some(answer) = ANSWER.with_borrow(Clone::clone) {
        let reply = ask_directly(answer, request).await;
        return reply.map_err(browser_fault)?.outcome().map(drop);
    }
    let reply: Option<Reply> = match send_message(request, REPLY_LIMIT).await {
        Ok(reply) => reply,
        // Chrome stopped the worker before it replied. Every request is safe to repeat, and
        // repeating it starts a new worker.
        Err(_) => send_message(request, REPLY_LIMIT)
            .await
            .map_err(browser_fault)?,
    };
    reply.ok_or(ApiError::TimedOut)?.outcome().map(drop)
}
