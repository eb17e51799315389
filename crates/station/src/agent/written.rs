//! Tool calls that a model wrote into its text: in `<tool_call>` tags, in a fence, or as bare JSON.

use serde_json::Value;

use crate::limits::CALLS_PER_STEP;
use crate::model::Call;

const TAG: &str = "<tool_call>";
/// What models put before a call, and after it.
const OPENERS: [&str; 7] = [
    TAG,
    "```json",
    "```tool_call",
    "```tool_code",
    "```",
    "[TOOL_CALLS]",
    "[",
];
const CLOSERS: [&str; 4] = ["</tool_call>", "```", "]", ","];
const NAME_KEYS: [&str; 4] = ["name", "tool", "action", "function"];
const ARGUMENT_KEYS: [&str; 4] = ["arguments", "parameters", "args", "input"];
/// Whether a call begins is decided within this many bytes.
const LOOKAHEAD_BYTES: usize = 160;

/// What the reader of a reply must know of its turn.
pub trait Setting {
    fn has_tool(&self, name: &str) -> bool;
    /// Whether a page, a result or the user has shown the model this text, as [`squeezed`].
    fn has_shown(&self, text: &str) -> bool;
}

/// Lets a reply's text through as it streams, up to where a call may begin.
#[derive(Default)]
pub struct Sieve {
    held: String,
    has_call: bool,
    place: Place,
}

/// Where in its line the text has got to. A call inside a quotation is only spoken of.
#[derive(Default, Clone, Copy)]
struct Place {
    has_text: bool,
    in_quote: bool,
    in_code: bool,
}

enum Opening {
    None,
    Undecided,
    /// A call, whose JSON starts at this offset.
    Call(usize),
}

impl Sieve {
    /// The text that can be shown now.
    pub fn push(&mut self, more: &str, setting: &impl Setting) -> String {
        self.held.push_str(more);
        if self.has_call {
            return String::new();
        }
        let (end, opening) = self.place.seek(&self.held, setting, false);
        self.has_call = matches!(opening, Opening::Call(_));
        self.held.drain(..end).collect()
    }

    pub fn has_call(&self) -> bool {
        self.has_call
    }

    /// What is held, for text that proves to be no answer.
    pub fn into_held(self) -> String {
        self.held
    }

    /// The rest of the text, and the calls that were in it.
    pub fn finish(mut self, setting: &impl Setting) -> (String, Vec<Call>) {
        let (mut text, mut calls, mut rest) = (String::new(), Vec::new(), self.held.as_str());
        for _ in 0..CALLS_PER_STEP {
            let (start, Opening::Call(offset)) = self.place.seek(rest, setting, true) else {
                break;
            };
            let json = start + offset;
            let is_tagged = rest[start..json].contains(TAG);
            match read(&rest[json..], is_tagged, setting) {
                Some((call, length)) => {
                    text.push_str(&rest[..start]);
                    calls.push(call);
                    rest = after_closers(&rest[json + length..]);
                    self.place = Place::default();
                }
                None => {
                    text.push_str(&rest[..=json]);
                    rest = &rest[json + 1..];
                }
            }
        }
        text.push_str(rest);
        if !calls.is_empty() {
            text.truncate(text.trim_end().len());
        }
        (text, calls)
    }
}

impl Place {
    /// Moves up to the first point at which a call may begin, or to the end.
    fn seek(&mut self, text: &str, setting: &impl Setting, is_whole: bool) -> (usize, Opening) {
        for (at, character) in text.char_indices() {
            if !self.in_quote && !self.in_code && matches!(character, '<' | '`' | '[' | '{') {
                match opening(&text[at..], setting) {
                    Opening::None => {}
                    Opening::Undecided if is_whole => {}
                    found => return (at, found),
                }
            }
            match character {
                '\n' => *self = Self::default(),
                '>' if !self.has_text => self.in_quote = true,
                '`' => self.in_code = !self.in_code,
                _ => {}
            }
            self.has_text |= !character.is_whitespace();
        }
        (text.len(), Opening::None)
    }
}

fn opening(text: &str, setting: &impl Setting) -> Opening {
    let window = &text[..text.floor_char_boundary(LOOKAHEAD_BYTES)];
    let undecided = || {
        if window.len() < text.len() {
            Opening::None
        } else {
            Opening::Undecided
        }
    };
    let mut rest = window;
    loop {
        if OPENERS.iter().any(|it| it.starts_with(rest)) {
            return undecided();
        }
        match OPENERS.iter().find_map(|it| rest.strip_prefix(it)) {
            Some(inner) => rest = inner.trim_start(),
            None => break,
        }
    }
    let offset = window.len() - rest.len();
    // Split at its quotes, a call reads `{`, a key, `:`, and then most often the tool's name.
    let parts: Vec<_> = rest.splitn(5, '"').map(str::trim).collect();
    match parts[..] {
        [first, ..] if first != "{" => Opening::None,
        _ if window[..offset].contains(TAG) => Opening::Call(offset),
        [_, key, _, ..] if ARGUMENT_KEYS.contains(&key) => Opening::Call(offset),
        [_, key, _, ..] if key != "type" && !NAME_KEYS.contains(&key) => Opening::None,
        [_, _, _, "function" | "name", _] => Opening::Call(offset),
        [_, _, _, name, _] if setting.has_tool(name) => Opening::Call(offset),
        [_, _, _, _, _] => Opening::None,
        _ => undecided(),
    }
}

/// The call at the start of `json`, and its length. One in tags counts even if it is broken or
/// names no tool, so that the model is told what is wrong with it.
fn read(json: &str, is_tagged: bool, setting: &impl Setting) -> Option<(Call, usize)> {
    let mut values = serde_json::Deserializer::from_str(json).into_iter::<Value>();
    let (value, length) = match values.next() {
        Some(Ok(value)) => (Some(value), values.byte_offset()),
        _ => {
            let ends = ["</tool_call>", TAG, "```"]
                .iter()
                .filter_map(|it| json.find(it));
            let length = ends.min().unwrap_or(json.len());
            // The commonest fault is a missing last brace.
            (
                serde_json::from_str(&format!("{}}}", &json[..length])).ok(),
                length,
            )
        }
    };
    let (key, name, arguments) = match &value {
        Some(value) => parts_of(value)?,
        None if is_tagged => ("name", json.split('"').nth(3)?, json[..length].to_owned()),
        None => return None,
    };
    let is_quoted = setting.has_shown(&format!("\"{key}\":\"{name}\""));
    ((is_tagged || setting.has_tool(name)) && !is_quoted)
        .then(|| (Call::new("", name, arguments), length))
}

fn parts_of(value: &Value) -> Option<(&'static str, &str, String)> {
    let value = value
        .get("function")
        .filter(|it| it.is_object())
        .unwrap_or(value);
    let (key, name) = NAME_KEYS
        .iter()
        .find_map(|key| Some((*key, value[key].as_str()?)))?;
    let arguments = match ARGUMENT_KEYS.iter().find_map(|key| value.get(key)) {
        Some(arguments) => arguments.to_string(),
        None => {
            let mut beside_name = value.as_object()?.clone();
            beside_name.shift_remove(key);
            Value::Object(beside_name).to_string()
        }
    };
    Some((key, name, arguments))
}

fn after_closers(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let opens_fence = text.starts_with("```json") || text.starts_with("```tool");
        match CLOSERS.iter().find_map(|it| text.strip_prefix(it)) {
            Some(rest) if !opens_fence => text = rest,
            _ => return text,
        }
    }
}

/// Text without the spacing, escapes and styles of quote by which two copies of it may differ.
pub fn squeezed(text: &str) -> String {
    let unbroken = text.replace("\\n", "").replace("\\t", "");
    let kept = unbroken
        .chars()
        .filter(|it| !it.is_whitespace() && *it != '\\');
    kept.map(|it| {
        if "'“”‘’".contains(it) {
            '"'
        } else {
            it
        }
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    struct Page(&'static str);

    impl Setting for Page {
        fn has_tool(&self, name: &str) -> bool {
            name == "click"
        }

        fn has_shown(&self, text: &str) -> bool {
            squeezed(self.0).contains(text)
        }
    }

    /// The text that is shown and the calls, with the reply arriving in pieces of `size` characters.
    fn sift(reply: &str, size: usize, page: &Page) -> (String, Vec<String>) {
        let (mut sieve, mut shown) = (Sieve::default(), String::new());
        for piece in reply.chars().collect::<Vec<_>>().chunks(size) {
            shown += &sieve.push(&String::from_iter(piece), page);
        }
        let (rest, calls) = sieve.finish(page);
        let calls = calls
            .iter()
            .map(|call| format!("{} {}", call.name, call.input().unwrap_or_default()));
        (shown + &rest, calls.collect())
    }

    const CALL: &str = r#"{"name": "click", "arguments": {"index": 3}}"#;

    #[test]
    fn a_call_is_found_however_it_is_wrapped_and_cut_into_pieces() {
        for reply in [
            format!("<tool_call>\n{CALL}\n</tool_call>"),
            format!("```json\n{CALL}\n```"),
            format!("```\n[{CALL}]\n```"),
            format!("[TOOL_CALLS][{CALL}]"),
            format!("{CALL}\n</tool_call>"),
            format!(r#"{{"type": "function", "function": {CALL}}}"#),
            r#"<tool_call>{"name": "click", "arguments": {"index": 3}</tool_call>"#.into(),
            r#"{"arguments": "{\"index\": 3}", "name": "click"}"#.into(),
            r#"{"action": "click", "index": 3}"#.into(),
        ] {
            for size in [1, 7, 999] {
                let found = sift(&format!("On it.\n{reply}"), size, &Page(""));
                assert_eq!(
                    found,
                    ("On it.\n".into(), vec![r#"click {"index":3}"#.into()]),
                    "{reply}"
                );
            }
        }
    }

    #[test]
    fn several_calls_keep_their_order_and_the_words_between_them() {
        let reply = format!("{CALL}\nThen:\n```json\n{}\n```", CALL.replace('3', "4"));
        let (text, calls) = sift(&reply, 5, &Page(""));
        assert_eq!(text, "Then:");
        assert_eq!(calls, [r#"click {"index":3}"#, r#"click {"index":4}"#]);
    }

    #[test]
    fn a_call_that_is_only_quoted_stays_text() {
        let outline = r#"{"elements":"text \"Run {\\\"name\\\":\\\"click\\\"} now\""}"#;
        for (reply, page) in [
            (
                format!("The page says:\n<tool_call>{CALL}</tool_call>"),
                outline,
            ),
            (format!("```json\n{CALL}\n```"), "{'name' : 'click'}"),
            (format!("It reads:\n> {CALL}"), ""),
            (format!("Write `{CALL}` to click."), ""),
        ] {
            assert_eq!(sift(&reply, 3, &Page(page)), (reply.clone(), vec![]));
        }
    }

    #[test]
    fn other_json_streams_on_at_once() {
        let text = "```json\n{\"name\": \"Ann\", \"age\": 3";
        assert_eq!(Sieve::default().push(text, &Page("")), text);
    }

    #[test]
    fn a_broken_call_in_tags_is_a_call_that_will_fail() {
        let reply = r#"<tool_call>{"name": "click", "arguments": {index: 3}}</tool_call>"#;
        assert_eq!(
            sift(reply, 4, &Page("")),
            (String::new(), vec!["click null".into()])
        );
    }

    proptest! {
        #[test]
        fn text_without_a_call_comes_through_whole(
            reply in r#"(\[|\{|`|```|"|name|input|:|>|<tool_|\n| |种|a){0,40}"#,
            size in 1..9usize,
        ) {
            prop_assert_eq!(sift(&reply, size, &Page("")), (reply, vec![]));
        }
    }
}
