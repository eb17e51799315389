//! Reading JSON that other programs wrote.

use serde::de::DeserializeOwned;

/// Parses `bytes`, skipping a byte-order mark and reading half an emoji as U+FFFD.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    serde_json::from_slice(bytes).or_else(|error| match str::from_utf8(bytes) {
        Ok(text) => serde_json::from_str(&protocol::without_lone_surrogates(text)),
        Err(_) => Err(error),
    })
}
