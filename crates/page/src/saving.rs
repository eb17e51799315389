//! Has the browser save rows as a CSV file.

use serde_json::json;
use wasm_bindgen::JsValue;

use crate::lazy;

/// A cell that a spreadsheet would run is written so that it stays text.
pub async fn save_csv(name: &str, rows: &[Vec<String>]) -> Result<(), JsValue> {
    let rows = json!(rows).to_string();
    lazy::call("csv", |module| module.save_csv(name, &rows))
        .await
        .map(drop)
}
