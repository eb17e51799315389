//! Reading JSON that other programs wrote.

use protocol::{check_json_size, count_values};
use serde::de::{DeserializeOwned, Error};
use serde_json::Value;

use crate::limits::RESULT_VALUES;

/// Parses `bytes`, skipping a byte-order mark and reading half an emoji as U+FFFD.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    check_json_size(bytes).map_err(Error::custom)?;
    parse_uncounted(bytes)
}

/// A tool's result. One with too many values to hold parsed is given as its text, which is what the
/// model reads in any case.
pub fn parse_result(text: &str) -> serde_json::Result<Value> {
    if count_values(text.as_bytes()) > RESULT_VALUES {
        return Ok(text.into());
    }
    parse_uncounted(text.as_bytes())
}

/// For a type that has no list and no arbitrary value, and so cannot outgrow its text.
pub fn parse_uncounted<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    serde_json::from_slice(bytes).or_else(|error| match str::from_utf8(bytes) {
        Ok(text) => serde_json::from_str(&protocol::without_lone_surrogates(text)),
        Err(_) => Err(error),
    })
}
