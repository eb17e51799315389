//! `chrome.scripting`.

use js_sys::{Function, Promise, Reflect};
use serde::{Deserialize, Serialize};
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::ChromeError;
use crate::json::{from_js, to_js};

#[wasm_bindgen(js_namespace = ["chrome", "scripting"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = executeScript)]
    fn js_execute_script(injection: &JsValue) -> Result<Promise, JsValue>;
}

/// The frames of a tab that a script runs in.
#[derive(Debug, Clone, Copy)]
pub enum Frames<'a> {
    Top,
    /// Chrome silently skips those that the extension has no access to.
    All,
    Document(&'a str),
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum World {
    Isolated,
    Main,
}

#[derive(Debug, Clone, Copy)]
pub enum Script<'a> {
    File(&'a str),
    /// Chrome copies the function's source, so it can use nothing but its argument.
    Call(&'a Function, &'a str),
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Injected {
    pub document_id: String,
    pub frame_id: i32,
    /// `null` also when the script threw.
    #[serde(default)]
    pub result: serde_json::Value,
}

/// Runs a script at once, without waiting for the document to load.
pub async fn execute(
    tab: i32,
    frames: Frames<'_>,
    world: World,
    script: Script<'_>,
) -> Result<Vec<Injected>, ChromeError> {
    let target = match frames {
        Frames::Top => json!({ "tabId": tab }),
        Frames::All => json!({ "tabId": tab, "allFrames": true }),
        Frames::Document(id) => json!({ "tabId": tab, "documentIds": [id] }),
    };
    let injection = to_js(&json!({ "target": target, "world": world, "injectImmediately": true }))?;
    let set = |key: &str, value: &JsValue| Reflect::set(&injection, &key.into(), value);
    match script {
        Script::File(path) => set("files", &to_js(&[path])?)?,
        Script::Call(function, argument) => {
            set("func", function)?;
            set("args", &to_js(&[argument])?)?
        }
    };
    from_js(&JsFuture::from(js_execute_script(&injection)?).await?)
}
