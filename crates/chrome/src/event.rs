use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A `chrome.events.Event`.
    #[derive(Clone)]
    pub(crate) type Event;

    #[wasm_bindgen(method, js_name = addListener)]
    fn add_listener(this: &Event, callback: &JsValue);

    #[wasm_bindgen(method, js_name = removeListener)]
    fn remove_listener(this: &Event, callback: &JsValue);
}

type Callback = Closure<dyn Fn(JsValue, JsValue, JsValue)>;

/// A registered listener. Dropping it stops the calls.
#[must_use = "dropping a listener removes it; keep it, or call `forget`"]
pub struct Listener {
    event: Event,
    callback: Callback,
}

impl Event {
    /// Calls `callback` with the event's first three arguments.
    pub(crate) fn listen(
        &self,
        callback: impl Fn(JsValue, JsValue, JsValue) + 'static,
    ) -> Listener {
        let callback = Callback::new(callback);
        self.add_listener(callback.as_ref());
        Listener {
            event: self.clone(),
            callback,
        }
    }
}

impl Listener {
    /// Keeps listening for as long as the page lives.
    pub fn forget(self) {
        std::mem::forget(self);
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.event.remove_listener(self.callback.as_ref());
    }
}
