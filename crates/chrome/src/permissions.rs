//! `chrome.permissions`.

use js_sys::Promise;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::event::Event;
use crate::json::{from_js, to_js};
use crate::{ChromeError, Listener};

#[wasm_bindgen(js_namespace = ["chrome", "permissions"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = contains)]
    fn js_contains(permissions: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_name = request)]
    fn js_request(permissions: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_name = remove)]
    fn js_remove(permissions: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_name = getAll)]
    fn js_get_all() -> Result<Promise, JsValue>;

    #[wasm_bindgen(thread_local_v2, js_name = onAdded)]
    static ON_ADDED: Event;

    #[wasm_bindgen(thread_local_v2, js_name = onRemoved)]
    static ON_REMOVED: Event;
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Permissions {
    /// Match patterns, such as `https://example.com/*`.
    pub origins: Vec<String>,
    /// Names, such as `contextMenus`.
    pub permissions: Vec<String>,
}

impl Permissions {
    pub fn origins(patterns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            origins: patterns.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    pub fn named(name: &str) -> Self {
        Self {
            permissions: vec![name.to_owned()],
            ..Self::default()
        }
    }
}

/// Chrome is asked by this call, so the answer is from before any request that follows it.
pub fn contains(
    permissions: &Permissions,
) -> impl Future<Output = Result<bool, ChromeError>> + use<> {
    ask(js_contains, permissions)
}

/// Asks the user, and resolves to their answer.
///
/// Chrome prompts only during a user gesture, so the request is made by this call, not when the
/// future is first polled: call it in the click handler and await the result later.
pub fn request(
    permissions: &Permissions,
) -> impl Future<Output = Result<bool, ChromeError>> + use<> {
    ask(js_request, permissions)
}

/// Chrome is told by this call, so a page that is closing need not await it.
pub fn remove(
    permissions: &Permissions,
) -> impl Future<Output = Result<bool, ChromeError>> + use<> {
    ask(js_remove, permissions)
}

fn ask(
    call: fn(&JsValue) -> Result<Promise, JsValue>,
    permissions: &Permissions,
) -> impl Future<Output = Result<bool, ChromeError>> + use<> {
    let asked = to_js(permissions).and_then(|value| Ok(JsFuture::from(call(&value)?)));
    async move { from_js(&asked?.await?) }
}

/// Everything that the extension holds now.
pub async fn all() -> Result<Permissions, ChromeError> {
    from_js(&JsFuture::from(js_get_all()?).await?)
}

pub fn on_added(callback: impl Fn() + 'static) -> Listener {
    ON_ADDED.with(|event| event.listen(move |_, _, _| callback()))
}

pub fn on_removed(callback: impl Fn() + 'static) -> Listener {
    ON_REMOVED.with(|event| event.listen(move |_, _, _| callback()))
}
