//! Values cross into JavaScript as JSON, which is all that Chrome stores or sends.

use js_sys::JSON;
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::JsValue;

use crate::ChromeError;

/// The plain JavaScript value for `value`.
pub fn to_js<T: Serialize + ?Sized>(value: &T) -> Result<JsValue, ChromeError> {
    Ok(JSON::parse(&serde_json::to_string(value)?)?)
}

/// Reads a plain JavaScript value; `undefined` reads as `null`.
pub fn from_js<T: DeserializeOwned>(value: &JsValue) -> Result<T, ChromeError> {
    let text = JSON::stringify(value)?.as_string();
    Ok(serde_json::from_str(text.as_deref().unwrap_or("null"))?)
}
