use wasm_bindgen::{JsCast, JsValue};

/// A call that Chrome refused, or a reply of an unexpected shape, in Chrome's own words.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ChromeError(pub String);

impl From<JsValue> for ChromeError {
    fn from(value: JsValue) -> Self {
        Self(match value.dyn_ref::<js_sys::Error>() {
            Some(error) => error.message().into(),
            None => value.as_string().unwrap_or_else(|| format!("{value:?}")),
        })
    }
}

impl From<serde_json::Error> for ChromeError {
    fn from(error: serde_json::Error) -> Self {
        Self(error.to_string())
    }
}
