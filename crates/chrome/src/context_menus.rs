//! `chrome.contextMenus`, which exists only while its optional permission is held.

use js_sys::Promise;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::{ChromeError, json::to_js};

pub const PERMISSION: &str = "contextMenus";

#[wasm_bindgen(js_namespace = ["chrome", "contextMenus"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = create)]
    fn js_create(item: &JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_name = removeAll)]
    fn js_remove_all() -> Result<Promise, JsValue>;
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Item<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub contexts: &'a [&'a str],
    pub document_url_patterns: &'a [&'a str],
}

pub fn create(item: &Item) -> Result<(), ChromeError> {
    js_create(&to_js(item)?)?;
    Ok(())
}

pub async fn remove_all() -> Result<(), ChromeError> {
    JsFuture::from(js_remove_all()?).await?;
    Ok(())
}
