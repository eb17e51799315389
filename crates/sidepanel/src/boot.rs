//! What the page's script has begun before the wasm, and left on `window`.

use extension_state::{
    registry::Registry,
    stored::{Reading, read_registry},
};
use js_sys::Promise;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

fn left(name: &str) -> JsValue {
    js_sys::Reflect::get(&leptos::prelude::window(), &name.into()).unwrap_or_default()
}

/// What `ts/early/account.ts` has read while the wasm loaded, so that the first view need not wait for storage.
pub fn registry() -> Option<Registry> {
    let stored: Option<serde_json::Value> = chrome::json::from_js(&left("storedStations")).ok()?;
    match read_registry(&stored?) {
        Reading::Whole(registry) => Some(registry),
        Reading::Salvaged(_) => None,
    }
}

/// Waits for the wasm's second part (`ts/parts.ts`). Code that needs it sooner freezes the page to load it.
pub async fn second_part() {
    // The promise has no way to be rejected.
    let _ = JsFuture::from(Promise::resolve(&left("secondPart"))).await;
}
