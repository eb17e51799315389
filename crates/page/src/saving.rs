//! Has the browser save rows as a CSV file.

use wasm_bindgen::JsValue;

use crate::lazy;

/// Gives the file's text.
pub async fn save_csv(name: &str, rows: &[impl AsRef<[String]>]) -> Result<String, JsValue> {
    let text = spreadsheet::csv(rows);
    lazy::call("csv", |module| module.save_csv(name, &text)).await?;
    Ok(text)
}
