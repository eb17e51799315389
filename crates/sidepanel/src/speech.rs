use conversation::context::clip;
use wasm_bindgen::prelude::*;

const SPOKEN_LENGTH: usize = 2_000;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = document, js_name = ariaNotify)]
    fn aria_notify(text: &str) -> Result<(), JsValue>;
}

/// Has a screen reader speak a finished answer. Where Chrome lacks `ariaNotify`, the status line
/// still says that the answer is there.
pub fn read_aloud(answer: &str) {
    drop(aria_notify(&markdown::plain(&clip(answer, SPOKEN_LENGTH))));
}
