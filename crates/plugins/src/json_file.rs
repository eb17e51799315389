//! JSON as people save it: in any usual encoding, with comments and trailing commas.

use std::path::Path;
use std::{fs, io};

use jsonc_parser::ParseOptions;
use serde_json::Value;

use crate::Fault;

const FILE_BYTES: u64 = 1024 * 1024;

/// Beyond comments and trailing commas, a departure from JSON is more likely a slip than a style.
pub const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(crate) fn read(file: &Path) -> Result<Value, Fault> {
    let bytes = bytes_of(file)?.ok_or_else(|| Fault::new(file, "it is missing"))?;
    parse(&bytes).map_err(|cause| Fault::new(file, cause))
}

/// `None` if there is no such file.
pub fn bytes_of(file: &Path) -> Result<Option<Vec<u8>>, Fault> {
    let read = match fs::metadata(file) {
        Ok(metadata) if !metadata.is_file() => Err("it is not a file".into()),
        Ok(metadata) if metadata.len() > FILE_BYTES => {
            Err("it is larger than the limit of 1 MiB".into())
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        _ => fs::read(file).map(Some).map_err(|error| error.to_string()),
    };
    read.map_err(|cause: String| Fault::new(file, cause))
}

pub(crate) fn parse(bytes: &[u8]) -> Result<Value, String> {
    let text = text_file::decode(bytes).map_err(|error| error.to_string())?;
    if text.trim().is_empty() {
        return Err("it is empty".into());
    }
    jsonc_parser::parse_to_serde_value(&text, &SYNTAX)
        .map_err(|error| format!("it is not valid JSON: {error}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn comment_marks_and_commas_inside_strings_are_kept() {
        let file = b"// note\r\n{\"a\": \"http://x/*,]*/\", /* b */ \"c\": [1, -2.5,],}";
        assert_eq!(
            parse(file),
            Ok(json!({"a": "http://x/*,]*/", "c": [1, -2.5]}))
        );
    }

    #[test]
    fn a_slip_is_refused_with_its_line() {
        for file in ["{\"a\": 1\n\"b\": 2}", "{\n'a': 1}", "{}\n{}"] {
            let refusal = parse(file.as_bytes()).unwrap_err();
            assert!(refusal.contains(" on line "), "{refusal}");
        }
    }
}
