//! `setTimeout`, which pages and the worker both have.

use std::{pin::pin, time::Duration};

use futures::future::{Either, select};
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function, milliseconds: f64) -> JsValue;

    #[wasm_bindgen(js_name = clearTimeout)]
    fn clear_timeout(timer: &JsValue);
}

struct Timer(JsValue);

impl Drop for Timer {
    fn drop(&mut self) {
        clear_timeout(&self.0);
    }
}

/// Dropping the future clears the timer.
pub async fn sleep(duration: Duration) {
    let mut timer = Timer(JsValue::UNDEFINED);
    let elapsed = Promise::new(&mut |resolve, _| {
        timer.0 = set_timeout(&resolve, duration.as_secs_f64() * 1000.0);
    });
    // The promise has no way to be rejected.
    let _ = JsFuture::from(elapsed).await;
}

/// The output of `work`, or `None` if `limit` passes first; `work` is then dropped.
pub async fn within<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), pin!(sleep(limit))).await {
        Either::Left((output, _)) => Some(output),
        Either::Right(_) => None,
    }
}
