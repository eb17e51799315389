//! `chrome.sidePanel`.

use js_sys::Promise;
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::{ChromeError, json::to_js};

/// `chrome.windows.WINDOW_ID_CURRENT`.
const CURRENT_WINDOW: i32 = -2;

#[wasm_bindgen(js_namespace = ["chrome", "sidePanel"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = open)]
    fn js_open(options: &JsValue) -> Result<Promise, JsValue>;
}

/// Opens the panel in the caller's window. Chrome allows it only during a user gesture.
pub async fn open() -> Result<(), ChromeError> {
    JsFuture::from(js_open(&to_js(&json!({ "windowId": CURRENT_WINDOW }))?)?).await?;
    Ok(())
}
