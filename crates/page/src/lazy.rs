//! The modules in `ts/entry/` that run in the panel, and load on first use.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = import)]
    fn import(url: &str) -> Promise;

    pub type Module;

    #[wasm_bindgen(method, catch, js_name = decodeText)]
    pub fn decode_text(this: &Module, bytes: &Uint8Array) -> Result<String, JsValue>;

    #[wasm_bindgen(method, js_name = readPdf)]
    pub fn read_pdf(this: &Module, bytes: &Uint8Array, limit: usize) -> Promise;

    #[wasm_bindgen(method, js_name = markUp)]
    pub fn mark_up(this: &Module, picture: &str, marks: &str) -> Promise;

    #[wasm_bindgen(method, js_name = saveCsv)]
    pub fn save_csv(this: &Module, name: &str, rows: &str) -> Promise;
}

pub async fn load(script: &str) -> Result<Module, JsValue> {
    let module = JsFuture::from(import(&format!("/scripts/{script}.js"))).await?;
    Ok(module.unchecked_into())
}

/// Calls a function of a module that returns a promise.
pub async fn call(
    script: &str,
    function: impl FnOnce(&Module) -> Promise,
) -> Result<JsValue, JsValue> {
    JsFuture::from(function(&load(script).await?)).await
}
