//! The modules in `ts/entry/` that run in the extension, and load on first use.

use std::cell::RefCell;

use js_sys::{Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = import)]
    fn import(url: &str) -> Promise;

    pub type Module;

    #[wasm_bindgen(method, js_name = decodeText)]
    pub fn decode_text(this: &Module, bytes: &Uint8Array) -> Promise;

    #[wasm_bindgen(method, js_name = readPdf)]
    pub fn read_pdf(this: &Module, bytes: &Uint8Array, limit: usize) -> Promise;

    #[wasm_bindgen(method, js_name = markUp)]
    pub fn mark_up(this: &Module, picture: &str, marks: &str) -> Promise;

    #[wasm_bindgen(method, js_name = saveCsv)]
    pub fn save_csv(this: &Module, name: &str, text: &str) -> Promise;
}

thread_local!(static LOADER: RefCell<Option<Function>> = const { RefCell::new(None) });

/// For the worker, which has no `import()`. `loader` takes a script's name, and resolves to its module.
pub fn load_modules_with(loader: Function) {
    LOADER.set(Some(loader));
}

async fn load(script: &str) -> Result<Module, JsValue> {
    let loading = match LOADER.with_borrow(Clone::clone) {
        Some(loader) => loader
            .call1(&JsValue::NULL, &script.into())?
            .unchecked_into(),
        None => import(&format!("/scripts/{script}.js")),
    };
    Ok(JsFuture::from(loading).await?.unchecked_into())
}

/// Calls a function of a module that returns a promise.
pub async fn call(
    script: &str,
    function: impl FnOnce(&Module) -> Promise,
) -> Result<JsValue, JsValue> {
    JsFuture::from(function(&load(script).await?)).await
}
