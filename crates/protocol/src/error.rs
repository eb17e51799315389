use serde_json::Value;

/// The message in an error reply: `{"error": "text"}` or `{"error": {"message": "text"}}`.
///
/// A reply in plain text or HTML gives `None`.
pub fn error_text(body: &str) -> Option<String> {
    let body: Value = serde_json::from_str(body).ok()?;
    let error = body.get("error")?;
    error
        .get("message")
        .unwrap_or(error)
        .as_str()
        .map(str::to_owned)
}
