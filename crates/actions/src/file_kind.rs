//! What a file is, judged by its content and never by its name.

pub use protocol::ImageFormat;

const SNIFFED: usize = 4096;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Image(ImageFormat),
    Pdf,
    /// It may be text, which only decoding can tell.
    Other,
}

impl FileKind {
    pub fn of(head: &[u8]) -> Self {
        match ImageFormat::of(head) {
            Some(format) => Self::Image(format),
            None if head.trim_ascii_start().starts_with(b"%PDF-") => Self::Pdf,
            None => Self::Other,
        }
    }
}

/// A decoded file without its DOS end-of-file marks, or `None` if it is not text.
pub fn as_text(decoded: &str) -> Option<String> {
    // Layout and terminal colours are the only control characters that text has.
    let is_binary = |c: char| c < ' ' && !matches!(c, '\u{7}'..='\r' | '\u{1a}' | '\u{1b}');
    let mut head = decoded.chars().take(SNIFFED);
    (!head.any(is_binary)).then(|| decoded.replace('\u{1a}', ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_known_by_its_bytes() {
        for (head, kind) in [
            (&b"\x89PNG\r\n\x1a\n"[..], FileKind::Image(ImageFormat::Png)),
            (b"%PDF-1.7", FileKind::Pdf),
            (b"GIF89 is a format", FileKind::Other),
            (b"", FileKind::Other),
        ] {
            assert_eq!(FileKind::of(head), kind, "{head:?}");
        }
    }

    #[test]
    fn control_characters_mark_a_file_that_is_not_text() {
        assert_eq!(as_text("café\t1\n\u{1a}").as_deref(), Some("café\t1\n"));
        assert_eq!(as_text("PK\u{3}\u{4}"), None);
    }
}
