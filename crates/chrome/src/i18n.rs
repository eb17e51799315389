//! `chrome.i18n`, for words that appear in Chrome's own interface.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = ["chrome", "i18n"])]
extern "C" {
    /// The entry `name` of `_locales`, in the browser's language.
    #[wasm_bindgen(js_name = getMessage)]
    pub fn message(name: &str) -> String;
}
