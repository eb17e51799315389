//! `chrome.tabs`.

use js_sys::Promise;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::ChromeError;
use crate::event::Event;
use crate::json::{from_js, to_js};

#[wasm_bindgen(js_namespace = ["chrome", "tabs"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = get)]
    fn js_get(id: i32) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_name = getCurrent)]
    fn js_get_current() -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_name = query)]
    fn js_query(query: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_name = create)]
    fn js_create(properties: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_name = update)]
    fn js_update(id: i32, properties: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_name = remove)]
    fn js_remove(id: i32) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_name = reload)]
    fn js_reload(id: i32) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_name = goBack)]
    fn js_go_back(id: i32) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_name = goForward)]
    fn js_go_forward(id: i32) -> Result<Promise, JsValue>;

    #[wasm_bindgen(thread_local_v2, js_name = onActivated)]
    static ON_ACTIVATED: Event;

    #[wasm_bindgen(thread_local_v2, js_name = onUpdated)]
    static ON_UPDATED: Event;

    #[wasm_bindgen(thread_local_v2, js_name = onRemoved)]
    static ON_REMOVED: Event;
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tab {
    pub id: i32,
    pub window_id: i32,
    pub opener_tab_id: Option<i32>,
    /// Empty until the first navigation commits.
    pub url: String,
    pub pending_url: Option<String>,
    pub title: String,
    pub active: bool,
    pub status: Status,
    /// Milliseconds since the epoch.
    pub last_accessed: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Unloaded,
    Loading,
    #[default]
    Complete,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub active: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current_window: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window_id: Option<i32>,
}

async fn reply<T: DeserializeOwned>(call: Result<Promise, JsValue>) -> Result<T, ChromeError> {
    from_js(&JsFuture::from(call?).await?)
}

pub async fn get(id: i32) -> Result<Tab, ChromeError> {
    reply(js_get(id)).await
}

/// The tab that shows the calling page. The side panel and the worker have none.
pub async fn current() -> Result<Option<Tab>, ChromeError> {
    reply(js_get_current()).await
}

pub async fn query(query: Query) -> Result<Vec<Tab>, ChromeError> {
    reply(js_query(&to_js(&query)?)).await
}

pub async fn create(url: &str, active: bool) -> Result<Tab, ChromeError> {
    reply(js_create(&to_js(&json!({ "url": url, "active": active }))?)).await
}

pub async fn navigate(id: i32, url: &str) -> Result<Tab, ChromeError> {
    reply(js_update(id, &to_js(&json!({ "url": url }))?)).await
}

pub async fn activate(id: i32) -> Result<Tab, ChromeError> {
    reply(js_update(id, &to_js(&json!({ "active": true }))?)).await
}

pub async fn remove(id: i32) -> Result<(), ChromeError> {
    reply(js_remove(id)).await
}

pub async fn reload(id: i32) -> Result<(), ChromeError> {
    reply(js_reload(id)).await
}

pub async fn go_back(id: i32) -> Result<(), ChromeError> {
    reply(js_go_back(id)).await
}

pub async fn go_forward(id: i32) -> Result<(), ChromeError> {
    reply(js_go_forward(id)).await
}

/// Calls back whenever a tab is activated, updated or closed, for as long as the page lives.
pub fn on_change(callback: impl Fn() + 'static) {
    let callback = std::rc::Rc::new(callback);
    for event in [&ON_ACTIVATED, &ON_UPDATED, &ON_REMOVED] {
        let callback = callback.clone();
        event
            .with(|event| event.listen(move |_, _, _| callback()))
            .forget();
    }
}
