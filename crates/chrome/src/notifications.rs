//! `chrome.notifications`, which is there only while its optional permission is held.

use js_sys::Promise;
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::{ChromeError, json::to_js};

pub const PERMISSION: &str = "notifications";

#[wasm_bindgen(js_namespace = ["chrome", "notifications"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = create)]
    fn js_create(options: &JsValue) -> Result<Promise, JsValue>;
}

pub async fn show(icon: &str, title: &str, message: &str) -> Result<(), ChromeError> {
    let options = json!({ "type": "basic", "iconUrl": icon, "title": title, "message": message });
    JsFuture::from(js_create(&to_js(&options)?)?).await?;
    Ok(())
}
