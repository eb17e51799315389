//! The many shapes in which servers report an error.

use serde_json::Value;

use crate::json;

/// What a server said was wrong.
#[derive(Debug)]
pub struct Complaint {
    pub message: String,
    pub code: String,
    /// The message was a field of a JSON error, so an API wrote it and not just any web server.
    pub is_from_api: bool,
}

impl Complaint {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            code: String::new(),
            is_from_api: false,
        }
    }

    /// Reads a body that is known to be an error, whatever its shape.
    pub fn from_body(body: &[u8]) -> Self {
        json::parse(body).map_or_else(
            |_| Self::new(String::from_utf8_lossy(body).trim()),
            |value| Self::read(&value),
        )
    }

    /// The error in a chunk, if the chunk is one.
    pub fn within(chunk: &Value) -> Option<Self> {
        let is_error =
            !chunk["error"].is_null() || chunk["object"] == "error" || chunk["type"] == "error";
        is_error.then(|| Self::read(chunk))
    }

    fn read(value: &Value) -> Self {
        let inner = [&value[0], &value["error"]]
            .into_iter()
            .find(|inner| !inner.is_null());
        if let Some(inner) = inner {
            return Self::read(inner);
        }
        let message = [value, &value["message"], &value["detail"]]
            .into_iter()
            .find_map(Value::as_str);
        Self {
            message: message.map_or_else(|| value.to_string(), str::to_owned),
            code: format!("{} {}", value["code"], value["type"]),
            is_from_api: message.is_some(),
        }
    }
}
