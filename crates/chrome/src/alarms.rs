//! `chrome.alarms`, which is there only while its optional permission is held.

use js_sys::Promise;
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::{ChromeError, json::to_js};

pub const PERMISSION: &str = "alarms";

#[wasm_bindgen(js_namespace = ["chrome", "alarms"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = create)]
    fn js_create(name: &str, info: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_name = clear)]
    fn js_clear(name: &str) -> Result<Promise, JsValue>;
}

/// `when` is in Unix milliseconds. It takes the place of any alarm of that name.
pub async fn set(name: &str, when: i64) -> Result<(), ChromeError> {
    JsFuture::from(js_create(name, &to_js(&json!({ "when": when }))?)?).await?;
    Ok(())
}

pub async fn clear(name: &str) -> Result<(), ChromeError> {
    JsFuture::from(js_clear(name)?).await?;
    Ok(())
}
