//! Reading JSON that other programs wrote.

use serde::de::{DeserializeOwned, Error};
use serde_json::Value;

use crate::limits::{JSON_VALUES, RESULT_VALUES};

/// Parses `bytes`, skipping a byte-order mark and reading half an emoji as U+FFFD.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    if bytes.len() > JSON_VALUES && count_values(bytes) > JSON_VALUES {
        let cause = format!("it has more values than the limit of {JSON_VALUES}");
        return Err(Error::custom(cause));
    }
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

/// The members of all lists and objects, where an empty one counts as having one.
fn count_values(json: &[u8]) -> usize {
    let (mut count, mut in_string, mut is_escaped) = (0, false, false);
    for byte in json {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_inside_a_string_is_not_a_value() {
        assert_eq!(count_values(br#"{"a,": ["\",[{", "\\", 1]}"#), 4);
    }
}
