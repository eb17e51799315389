use std::marker::PhantomData;

use serde::de::DeserializeOwned;

use crate::Event;

/// A Greenhouse server has been seen to echo a tool result of 20 MB as one line.
pub const MAX_LINE_BYTES: usize = 32 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a line of the stream is longer than {} MiB", MAX_LINE_BYTES >> 20)]
pub struct LineTooLong;

/// What one line of a stream holds.
pub trait Line: DeserializeOwned {
    fn is_known(&self) -> bool {
        true
    }
}

impl Line for Event {
    fn is_known(&self) -> bool {
        *self != Self::Unknown
    }
}

/// Turns the bytes of a stream, split anywhere, into events.
///
/// Blank lines, broken lines and unknown events are skipped.
#[derive(Debug)]
pub struct Decoder<E = Event> {
    line: Vec<u8>,
    events: PhantomData<fn() -> E>,
}

impl<E> Default for Decoder<E> {
    fn default() -> Self {
        Self {
            line: Vec::new(),
            events: PhantomData,
        }
    }
}

impl<E: Line> Decoder<E> {
    /// Adds the events that `chunk` completes to `events`. Those before an overlong line are kept.
    pub fn push(&mut self, chunk: &[u8], events: &mut Vec<E>) -> Result<(), LineTooLong> {
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            if self.line.len() + piece.len() > MAX_LINE_BYTES {
                self.line = Vec::new();
                return Err(LineTooLong);
            }
            self.line.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                events.extend(self.finish());
            }
        }
        Ok(())
    }

    /// The event on a last line that has no line break.
    pub fn finish(&mut self) -> Option<E> {
        let line = std::mem::take(&mut self.line);
        let text = String::from_utf8_lossy(&line);
        let text = text.trim_start_matches('\u{feff}');
        serde_json::from_str(text)
            .or_else(|_| serde_json::from_str(&without_lone_surrogates(text)))
            .ok()
            .filter(E::is_known)
    }
}

/// JavaScript stations cut strings by UTF-16 unit and so write half an emoji as `\ud83c`, which is
/// not a Rust string. Losing that one character is better than losing its line.
pub fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut mended = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(at) = rest.find('\\') {
        mended.push_str(&rest[..at]);
        rest = &rest[at..];
        let length = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                mended.push(char::REPLACEMENT_CHARACTER);
                rest = &rest[6..];
                continue;
            }
            _ if rest.starts_with("\\\\") => 2,
            _ => 1,
        };
        mended.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    mended + rest
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn decode<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Vec<Event> {
        let (mut decoder, mut events) = (Decoder::default(), Vec::new());
        for chunk in chunks {
            decoder.push(chunk, &mut events).unwrap();
        }
        events.extend(decoder.finish());
        events
    }

    fn text(text: &str) -> Event {
        Event::TextDelta { text: text.into() }
    }

    #[test]
    fn half_an_emoji_costs_one_character_and_not_its_line() {
        let line = br#"{"type":"text-delta","text":"a\ud83c \ud83c\udf31 \\ud83c \udf31"}"#;
        assert_eq!(decode([&line[..]]), [text("a\u{fffd} 🌱 \\ud83c \u{fffd}")]);
    }

    #[test]
    fn an_overlong_line_is_refused_and_what_came_before_it_is_kept() {
        let mut bytes = b"{\"type\":\"text-delta\",\"text\":\"kept\"}\n".to_vec();
        bytes.resize(MAX_LINE_BYTES + 100, b'x');
        let mut events: Vec<Event> = Vec::new();
        assert_eq!(
            Decoder::default().push(&bytes, &mut events),
            Err(LineTooLong)
        );
        assert_eq!(events, [text("kept")]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_chunking_and_any_noise_between_lines_give_the_same_events(
            lines in prop::collection::vec((".{0,12}", prop::sample::select(vec![
                "\n", "\r\n", "\n\n", "\n{\"type\":\"new-kind\"}\n", "\n{\"type\":\"text-de\n", "\n[]\n",
            ])), 0..12),
            size in 1..40usize,
        ) {
            let stream: String = lines
                .iter()
                .map(|(words, end)| serde_json::to_string(&text(words)).unwrap() + end)
                .collect();
            let expected: Vec<_> = lines.iter().map(|(words, _)| text(words)).collect();
            prop_assert_eq!(decode(stream.trim_end().as_bytes().chunks(size)), expected);
        }
    }
}
