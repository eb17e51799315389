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

/// Chrome stops a worker that has made no extension call for 30 seconds, even if it waits on a fetch.
pub async fn staying_awake<T>(work: impl Future<Output = T>) -> T {
    let mut work = std::pin::pin!(work);
    loop {
        match timer::within(Duration::from_secs(20), work.as_mut()).await {
            Some(output) => return output,
            None => js_get_platform_info(),
        }
    }
}
