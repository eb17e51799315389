//! Telling, without parsing it, that JSON would take too much memory once parsed.

/// A parsed value can take 180 times the bytes of its text, and a turn holds several copies of it.
pub const JSON_VALUES: usize = 200_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("it has more JSON values than the limit of {JSON_VALUES}")]
pub struct TooManyValues;

pub fn check_json_size(json: &[u8]) -> Result<(), TooManyValues> {
    match json.len() > JSON_VALUES && count_values(json) > JSON_VALUES {
        true => Err(TooManyValues),
        false => Ok(()),
    }
}

/// The members of all lists and objects, where an empty one counts as having one.
pub fn count_values(json: &[u8]) -> usize {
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
