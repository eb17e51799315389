//! Reads a small model's JSON reply as it streams, so that what it says shows at once.

use serde_json::{Deserializer, Value};

use super::action::call_of;
use crate::limits::CALLS_PER_STEP;
use crate::model::Call;

const SPEAKING: [&str; 2] = [r#""say""#, r#""ask""#];
/// What it says follows a short thought, or the reply is of another kind.
const SOUGHT_BYTES: usize = 4096;

#[derive(Default)]
pub struct Reply {
    pub raw: String,
    saying: Saying,
}

#[derive(Default, Clone, Copy)]
enum Saying {
    #[default]
    NotYet,
    /// The words up to this offset have been given out.
    Upto(usize),
    Over,
}

/// A reply in the shape that was asked for.
pub struct Shaped {
    pub thought: String,
    pub calls: Vec<Call>,
}

impl Reply {
    /// A server that knows no `response_format` lets the model write as it likes.
    pub fn is_prose(&self) -> bool {
        self.raw
            .trim_start()
            .starts_with(|first| !matches!(first, '{' | '`'))
    }

    /// The words that can be shown now.
    pub fn push(&mut self, more: &str) -> String {
        self.raw.push_str(more);
        if let (Saying::NotYet, Some(start)) = (self.saying, self.start_of_words()) {
            self.saying = Saying::Upto(start);
        }
        let Saying::Upto(start) = self.saying else {
            return String::new();
        };
        // Some grammars let a line break stand in a string.
        let closed = format!("\"{}\"", self.raw[start..].replace('\n', "\\n"));
        let mut strings = Deserializer::from_str(&closed).into_iter::<String>();
        // An error is an escape that has not all arrived.
        let Some(Ok(words)) = strings.next() else {
            return String::new();
        };
        let is_over = strings.byte_offset() < closed.len();
        self.saying = if is_over {
            Saying::Over
        } else {
            Saying::Upto(self.raw.len())
        };
        words
    }

    fn start_of_words(&self) -> Option<usize> {
        let sought = &self.raw[..self.raw.floor_char_boundary(SOUGHT_BYTES)];
        let end = SPEAKING
            .iter()
            .find_map(|key| Some(sought.find(key)? + key.len()))?;
        let after = self.raw[end..].trim_start().strip_prefix(':')?;
        Some(self.raw.len() - after.trim_start().strip_prefix('"')?.len())
    }

    /// `None` if it is in no such shape.
    pub fn finish(&self) -> Option<Shaped> {
        let json = &self.raw[self.raw.find('{')?..];
        let reply = Deserializer::from_str(json).into_iter::<Value>().next();
        let reply = reply.and_then(Result::ok).unwrap_or_default();
        let actions = reply["do"].as_array().into_iter().flatten();
        let is_shaped = !matches!(self.saying, Saying::NotYet)
            || json.contains(r#""think""#)
            || reply["do"].is_array();
        is_shaped.then(|| Shaped {
            thought: reply["think"].as_str().unwrap_or_default().to_owned(),
            calls: actions.take(CALLS_PER_STEP).map(call_of).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_stream_out_whole_wherever_the_pieces_are_cut() {
        let raw = r#"{"think": "I \"say\": \"no\"", "say" : "A \"fern\"\n\ud83c\udf31 种\\"} "#;
        for size in 1..raw.len() {
            let mut reply = Reply::default();
            let pieces = Vec::from_iter(raw.chars());
            let said: String = pieces
                .chunks(size)
                .map(|it| reply.push(&String::from_iter(it)))
                .collect();
            assert_eq!(said, "A \"fern\"\n🌱 种\\");
            assert!(reply.finish().unwrap().calls.is_empty());
        }
    }

    #[test]
    fn json_of_another_shape_is_not_taken_for_a_reply() {
        let mut reply = Reply::default();
        assert_eq!(reply.push(r#"{"name": "click", "arguments": {}}"#), "");
        assert!(reply.finish().is_none());
    }
}
