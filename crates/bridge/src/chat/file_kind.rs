//! What an attached file is, judged by its first bytes and never by its name.

pub use protocol::ImageFormat;

pub const SNIFFED_BYTES: u32 = 4096;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Image(ImageFormat),
    Pdf,
    /// With the encoding, where these bytes settle it.
    Text(Option<&'static str>),
    Unsupported,
}

impl FileKind {
    pub fn of(head: &[u8]) -> Self {
        if let Some(format) = ImageFormat::of(head) {
            return Self::Image(format);
        }
        match head {
            _ if head.trim_ascii_start().starts_with(b"%PDF-") => Self::Pdf,
            [0xff, 0xfe, 0, 0, ..] => Self::Unsupported,
            [0xff, 0xfe, ..] => Self::Text(Some("utf-16le")),
            [0xfe, 0xff, ..] => Self::Text(Some("utf-16be")),
            [0xef, 0xbb, 0xbf, ..] => Self::Text(Some("utf-8")),
            _ if !head.iter().any(|&byte| is_binary(byte.into())) => Self::Text(None),
            _ if is_utf16(head, u16::from_le_bytes) => Self::Text(Some("utf-16le")),
            _ if is_utf16(head, u16::from_be_bytes) => Self::Text(Some("utf-16be")),
            _ => Self::Unsupported,
        }
    }
}

/// Control characters, except those of layout, terminal colours and a DOS end of file.
fn is_binary(unit: u16) -> bool {
    unit < 0x20 && !matches!(unit, 0x07..=0x0d | 0x1a | 0x1b)
}

/// UTF-16 with no byte order mark: read in the right order, it has more ASCII than in the wrong one.
fn is_utf16(head: &[u8], unit: fn([u8; 2]) -> u16) -> bool {
    let units: Vec<u16> = head.as_chunks().0.iter().copied().map(unit).collect();
    let ascii = units.iter().filter(|&&unit| unit < 0x80).count();
    let swapped = units.iter().filter(|unit| unit.swap_bytes() < 0x80).count();
    ascii > swapped && ascii * 20 >= units.len() && !units.iter().copied().any(is_binary)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_known_by_its_bytes() {
        let utf16 = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
            "名字,price\r\n番茄,3"
                .encode_utf16()
                .flat_map(order)
                .collect()
        };
        for (head, kind) in [
            (
                b"\x89PNG\r\n\x1a\n".to_vec(),
                FileKind::Image(ImageFormat::Png),
            ),
            (b"%PDF-1.7".to_vec(), FileKind::Pdf),
            (b"GIF89 is a format".to_vec(), FileKind::Text(None)),
            (b"caf\xe9\r\n\x1a".to_vec(), FileKind::Text(None)),
            (Vec::new(), FileKind::Text(None)),
            (b"\xff\xfea\0".to_vec(), FileKind::Text(Some("utf-16le"))),
            (utf16(u16::to_le_bytes), FileKind::Text(Some("utf-16le"))),
            (utf16(u16::to_be_bytes), FileKind::Text(Some("utf-16be"))),
            (b"PK\x03\x04\x14\0\0\0".to_vec(), FileKind::Unsupported),
        ] {
            assert_eq!(FileKind::of(&head), kind, "{head:?}");
        }
    }
}
