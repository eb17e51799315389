//! The browser window that a page belongs to.

use js_sys::Promise;
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::ChromeError;
use crate::json::{from_js, to_js};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["chrome", "windows"], js_name = getCurrent)]
    fn js_get_current() -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["chrome", "tabs"], js_name = captureVisibleTab)]
    fn js_capture_visible_tab(window: i32, options: &JsValue) -> Result<Promise, JsValue>;
}

pub async fn current_id() -> Result<i32, ChromeError> {
    #[derive(Deserialize)]
    struct Window {
        id: i32,
    }
    Ok(from_js::<Window>(&JsFuture::from(js_get_current()?).await?)?.id)
}

/// Stands for the window of the calling page.
pub const CURRENT: i32 = -2;

/// A JPEG of a window's active tab, as a data URL. Chrome requires `activeTab` or `<all_urls>`.
pub async fn capture_visible_tab(window: i32) -> Result<String, ChromeError> {
    let options = to_js(&json!({"format": "jpeg", "quality": 85}))?;
    from_js(&JsFuture::from(js_capture_visible_tab(window, &options)?).await?)
}
