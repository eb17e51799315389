//! Turns the bytes of a file into text, for the station and the extension alike.
//!
//! Invariant: no other code decodes a file, and all decoding is `encoding_rs`'s.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// How much of a file is looked at for signs of UTF-16.
const HEAD_BYTES: usize = 4096;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is not UTF-8 or UTF-16 text; save it as UTF-8")]
pub struct NotText;

/// For settings and manifests, where a wrong guess at a code page would go unnoticed.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    match decode_as(bytes, UTF_8) {
        (text, false) => Ok(text),
        (_, true) => Err(NotText),
    }
}

/// The text with every line ending in `\n`, and whether any bytes were malformed. `usual` applies
/// unless the file has a byte-order mark or is UTF-16.
pub fn decode_as(bytes: &[u8], usual: &'static Encoding) -> (String, bool) {
    let (text, _, is_malformed) = unmarked_utf16(bytes).unwrap_or(usual).decode(bytes);
    (text.replace("\r\n", "\n").replace('\r', "\n"), is_malformed)
}

/// Release 0.1 opens UTF-16 that has no mark, which `encoding_rs` and `chardetng` both pass over.
/// The zero half of each ASCII character gives it away.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let units = bytes[..bytes.len().min(HEAD_BYTES)].as_chunks::<2>().0;
    let zeros = |half: usize| units.iter().filter(|unit| unit[half] == 0).count();
    let (big, little) = (zeros(0), zeros(1));
    (big.max(little) * 20 >= units.len().max(1)).then_some(if big > little {
        UTF_16BE
    } else {
        UTF_16LE
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_reads_the_same() {
        for text in ["一 = \"é你\"\r\n", "\u{feff}一 = \"é你\"\r"] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes).as_deref(), Ok("一 = \"é你\"\n"));
            }
        }
        assert_eq!(decode(b"").as_deref(), Ok(""));
    }

    #[test]
    fn a_code_page_is_read_only_if_the_caller_names_it() {
        assert_eq!(decode(b"caf\xe9"), Err(NotText));
        assert_eq!(
            decode_as(b"caf\xe9", encoding_rs::WINDOWS_1252),
            ("café".into(), false)
        );
    }
}
