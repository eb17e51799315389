//! `chrome.runtime.Port`: a lasting connection between a page and the worker.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::event::Event;
use crate::json::{from_js, to_js};
use crate::{ChromeError, Listener};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Port;

    #[wasm_bindgen(catch, js_namespace = ["chrome", "runtime"], js_name = connect)]
    fn js_connect(info: &JsValue) -> Result<Port, JsValue>;

    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Port) -> String;

    #[wasm_bindgen(method)]
    pub fn disconnect(this: &Port);

    #[wasm_bindgen(method, catch, js_name = postMessage)]
    fn js_post(this: &Port, message: &JsValue) -> Result<(), JsValue>;

    #[wasm_bindgen(method, getter, js_name = onMessage)]
    fn message_event(this: &Port) -> Event;

    #[wasm_bindgen(method, getter, js_name = onDisconnect)]
    fn disconnect_event(this: &Port) -> Event;
}

/// Wakes the worker if need be.
pub fn connect(name: &str) -> Result<Port, ChromeError> {
    Ok(js_connect(&to_js(&json!({ "name": name }))?)?)
}

impl Port {
    /// Fails once the other end has gone.
    pub fn post(&self, message: &impl Serialize) -> Result<(), ChromeError> {
        Ok(self.js_post(&to_js(message)?)?)
    }

    /// A message of another shape is skipped.
    pub fn on_message<M: DeserializeOwned>(&self, callback: impl Fn(M) + 'static) -> Listener {
        (self.message_event())
            .listen(move |message, _, _| from_js(&message).into_iter().for_each(&callback))
    }

    pub fn on_disconnect(&self, callback: impl Fn() + 'static) -> Listener {
        self.disconnect_event().listen(move |_, _, _| callback())
    }
}
