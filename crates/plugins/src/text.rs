//! Text as editors and shells save it.

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is not UTF-8 or UTF-16 text; save it as UTF-8")]
pub struct NotText;

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, and makes every line end in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => str::from_utf8(bytes).map_err(|_| NotText)?.to_owned(),
    };
    Ok(text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, NotText> {
    let (pairs, []) = bytes.as_chunks() else {
        return Err(NotText);
    };
    char::decode_utf16(pairs.iter().copied().map(unit))
        .collect::<Result<_, _>>()
        .map_err(|_| NotText)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_reads_the_same() {
        for text in ["a = \"é你\"\r\n", "\u{feff}a = \"é你\"\r"] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes).as_deref(), Ok("a = \"é你\"\n"));
            }
        }
    }

    #[test]
    fn a_code_page_is_refused_rather_than_guessed() {
        assert_eq!(decode(b"caf\xe9"), Err(NotText));
    }
}
