//! `chrome.tabGroups`, which is there only while its optional permission is held.

use js_sys::Promise;
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::ChromeError;
use crate::json::{from_js, to_js};

pub const PERMISSION: &str = "tabGroups";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["chrome", "tabs"], js_name = group)]
    fn js_group(options: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["chrome", "tabGroups"], js_name = update)]
    fn js_update(group: i32, properties: &JsValue) -> Result<Promise, JsValue>;
}

/// Puts a tab in a group, or in a new one, and gives that group.
pub async fn add(tab: i32, group: Option<i32>) -> Result<i32, ChromeError> {
    let mut options = json!({ "tabIds": tab });
    if let Some(group) = group {
        options["groupId"] = group.into();
    }
    from_js(&JsFuture::from(js_group(&to_js(&options)?)?).await?)
}

pub async fn rename(group: i32, title: &str) -> Result<(), ChromeError> {
    JsFuture::from(js_update(group, &to_js(&json!({ "title": title }))?)?).await?;
    Ok(())
}
