//! The text and PDF readers in `ts/entry/`, which load on first use.

use actions::Host;
use conversation::context::MAX_FILE_TEXT;
use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::words;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = import)]
    fn import(url: &str) -> Promise;

    type Module;

    #[wasm_bindgen(method, catch, js_name = decodeText)]
    fn decode_text(this: &Module, bytes: &Uint8Array) -> Result<String, JsValue>;

    #[wasm_bindgen(method, js_name = readPdf)]
    fn read_pdf(this: &Module, bytes: &Uint8Array, limit: usize) -> Promise;

    #[wasm_bindgen(method, js_name = readPdfAt)]
    fn read_pdf_at(this: &Module, url: &str, limit: usize) -> Promise;
}

async fn load(script: &str) -> Result<Module, JsValue> {
    Ok(JsFuture::from(import(&format!("/scripts/{script}.js")))
        .await?
        .unchecked_into())
}

pub async fn text(name: &str, bytes: &Uint8Array) -> Result<String, String> {
    let text = load("text-file")
        .await
        .and_then(|reader| reader.decode_text(bytes));
    text.map_err(|_| words::file_unreadable(name))
}

/// Stops soon after [`MAX_FILE_TEXT`] characters.
pub async fn pdf(name: &str, bytes: &Uint8Array) -> Result<String, String> {
    let text = pdf_text(name, |reader| reader.read_pdf(bytes, MAX_FILE_TEXT)).await?;
    text.ok_or_else(|| words::file_unreadable(name))
}

/// `None` where `url` is not a PDF.
pub async fn pdf_at(url: &str) -> Result<Option<String>, String> {
    if Host::of_url(url).is_none() {
        return Ok(None);
    }
    pdf_text(words::this_pdf(), |reader| {
        reader.read_pdf_at(url, MAX_FILE_TEXT)
    })
    .await
}

async fn pdf_text(
    name: &str,
    read: impl FnOnce(&Module) -> Promise,
) -> Result<Option<String>, String> {
    let outcome = async { JsFuture::from(read(&load("pdf").await?)).await }.await;
    match outcome.map(|text| text.as_string()) {
        Ok(Some(text)) if text.trim().is_empty() => Err(words::pdf_without_text(name)),
        Ok(text) => Ok(text),
        Err(error)
            if js_sys::Reflect::get(&error, &"name".into())
                .is_ok_and(|kind| kind == "PasswordException") =>
        {
            Err(words::pdf_locked(name))
        }
        Err(_) => Err(words::file_unreadable(name)),
    }
}
