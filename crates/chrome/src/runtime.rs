//! `chrome.runtime`.

use std::time::Duration;

use js_sys::Promise;
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::json::{from_js, to_js};
use crate::{ChromeError, timer};

#[wasm_bindgen(js_namespace = ["chrome", "runtime"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = sendMessage)]
    fn js_send_message(message: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(js_name = openOptionsPage)]
    fn js_open_options_page();

    #[wasm_bindgen(js_name = getPlatformInfo)]
    fn js_get_platform_info();

    /// The full address of a file in the extension.
    #[wasm_bindgen(js_name = getURL)]
    pub fn url(path: &str) -> String;
}

/// Sends `message` to the worker, waking it if need be. `None` means that `limit` passed with no reply.
pub async fn send_message<M: Serialize, R: DeserializeOwned>(
    message: &M,
    limit: Duration,
) -> Result<Option<R>, ChromeError> {
    let reply = JsFuture::from(js_send_message(&to_js(message)?)?);
    timer::within(limit, reply)
        .await
        .map(|reply| from_js(&reply?))
        .transpose()
}

pub fn open_options_page() {
    js_open_options_page();
}

/// Restarts the 30 seconds after which Chrome stops an idle worker. Any extension call does that.
pub fn postpone_idle_stop() {
    js_get_platform_info();
}
