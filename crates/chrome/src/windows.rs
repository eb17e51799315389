//! `chrome.windows`.

use js_sys::Promise;
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::ChromeError;
use crate::json::{from_js, to_js};
use crate::tabs::Tab;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["chrome", "windows"], js_name = getCurrent)]
    fn js_get_current() -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["chrome", "windows"], js_name = getLastFocused)]
    fn js_get_last_focused(options: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["chrome", "windows"], js_name = create)]
    fn js_create(properties: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["chrome", "windows"], js_name = update)]
    fn js_update(id: i32, properties: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["chrome", "tabs"], js_name = captureVisibleTab)]
    fn js_capture_visible_tab(window: i32, options: &JsValue) -> Result<Promise, JsValue>;
}

#[derive(Deserialize)]
struct Window {
    id: i32,
    #[serde(default)]
    tabs: Vec<Tab>,
}

async fn window(call: Result<Promise, JsValue>) -> Result<Window, ChromeError> {
    from_js(&JsFuture::from(call?).await?)
}

pub async fn current_id() -> Result<i32, ChromeError> {
    Ok(window(js_get_current()).await?.id)
}

/// Of the windows that have a tab strip.
pub async fn last_focused_id() -> Result<i32, ChromeError> {
    let options = to_js(&json!({"windowTypes": ["normal"]}))?;
    Ok(window(js_get_last_focused(&options)).await?.id)
}

/// Opens a small window in front, and gives its tab.
pub async fn open_popup(
    url: &str,
    (width, height): (u32, u32),
) -> Result<Option<Tab>, ChromeError> {
    let properties =
        to_js(&json!({"url": url, "type": "popup", "width": width, "height": height}))?;
    Ok(window(js_create(&properties)).await?.tabs.pop())
}

pub async fn focus(id: i32) -> Result<(), ChromeError> {
    window(js_update(id, &to_js(&json!({"focused": true}))?))
        .await
        .map(drop)
}

/// Stands for the window of the calling page.
pub const CURRENT: i32 = -2;

/// A JPEG of a window's active tab, as a data URL. Chrome requires `activeTab` or `<all_urls>`.
pub async fn capture_visible_tab(window: i32) -> Result<String, ChromeError> {
    let options = to_js(&json!({"format": "jpeg", "quality": 85}))?;
    from_js(&JsFuture::from(js_capture_visible_tab(window, &options)?).await?)
}
