use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::ArgumentError;

/// A key with its modifiers, on a US keyboard. It serialises as a `KeyboardEventInit`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Key {
    key: String,
    code: String,
    key_code: u32,
    #[ts(as = "Option<_>", optional)]
    ctrl_key: bool,
    #[ts(as = "Option<_>", optional)]
    alt_key: bool,
    #[ts(as = "Option<_>", optional)]
    shift_key: bool,
    #[ts(as = "Option<_>", optional)]
    meta_key: bool,
}

/// `key`, the legacy `keyCode`, and other spellings.
const NAMED: &[(&str, u32, &[&str])] = &[
    ("Backspace", 8, &[]),
    ("Tab", 9, &["\t"]),
    ("Enter", 13, &["return", "\n"]),
    ("Shift", 16, &[]),
    ("Control", 17, &["ctrl"]),
    ("Alt", 18, &["option"]),
    ("Escape", 27, &["esc"]),
    (" ", 32, &["space", "spacebar"]),
    ("PageUp", 33, &["pgup"]),
    ("PageDown", 34, &["pgdn"]),
    ("End", 35, &[]),
    ("Home", 36, &[]),
    ("ArrowLeft", 37, &["left"]),
    ("ArrowUp", 38, &["up"]),
    ("ArrowRight", 39, &["right"]),
    ("ArrowDown", 40, &["down"]),
    ("Insert", 45, &[]),
    ("Delete", 46, &["del"]),
    ("Meta", 91, &["cmd", "command"]),
    ("ContextMenu", 93, &[]),
];

/// The characters without and with Shift, `code` and `keyCode`.
const PUNCTUATION: &[(char, char, &str, u32)] = &[
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];

impl Key {
    /// The key that types a character. One that the keyboard lacks has no `code`.
    pub fn for_character(c: char) -> Self {
        let shifted_digit = ")!@#$%^&*("
            .chars()
            .zip('0'..='9')
            .find(|(sign, _)| *sign == c);
        let punctuation = PUNCTUATION
            .iter()
            .find(|(low, high, ..)| c == *low || c == *high);
        let upper = c.to_ascii_uppercase();
        let (code, key_code, shift_key) = match (c, shifted_digit, punctuation) {
            (' ', ..) => ("Space".to_owned(), 32, false),
            ('a'..='z' | 'A'..='Z', ..) => (format!("Key{upper}"), upper.into(), c == upper),
            ('0'..='9', ..) => (format!("Digit{c}"), c.into(), false),
            (_, Some((_, digit)), _) => (format!("Digit{digit}"), digit.into(), true),
            (_, _, Some((_, high, code, number))) => ((*code).to_owned(), *number, c == *high),
            _ => (String::new(), 0, false),
        };
        Self {
            key: c.into(),
            code,
            key_code,
            shift_key,
            ..Self::default()
        }
    }

    /// The `key` of its events, such as `Enter`, `a` or a space.
    pub fn has_shift(&self) -> bool {
        self.shift_key
    }

    pub fn name(&self) -> &str {
        &self.key
    }

    fn unmodified(name: &str) -> Option<Self> {
        let plain = name.replace(['_', '-'], "").to_lowercase();
        let is_it = |key: &str, others: &[&str]| {
            key.eq_ignore_ascii_case(&plain) || others.contains(&&*plain)
        };
        let function = plain
            .strip_prefix('f')
            .and_then(|n| n.parse::<u32>().ok())
            .filter(|n| (1..=12).contains(n));
        let (key, key_code) = match (
            NAMED.iter().find(|(key, _, others)| is_it(key, others)),
            function,
        ) {
            (Some((key, key_code, _)), _) => ((*key).to_owned(), *key_code),
            (_, Some(n)) => (format!("F{n}"), 111 + n),
            _ => {
                let bare = name
                    .strip_prefix("Key")
                    .or(name.strip_prefix("Digit"))
                    .map(str::to_lowercase);
                let c: char = bare.as_deref().unwrap_or(name).parse().ok()?;
                return (!c.is_control()).then(|| Self::for_character(c));
            }
        };
        let code = match key.as_str() {
            " " => "Space".to_owned(),
            "Shift" | "Control" | "Alt" | "Meta" => format!("{key}Left"),
            _ => key.clone(),
        };
        Some(Self {
            key,
            code,
            key_code,
            ..Self::default()
        })
    }

    fn parse(text: &str) -> Option<Self> {
        let text = if text.trim().is_empty() {
            text
        } else {
            text.trim()
        };
        // The last character belongs to the key even when it is a plus sign.
        let last = text.char_indices().last()?.0;
        let (modifiers, name) = match text[..last].rfind('+') {
            Some(plus) => (text[..plus].split('+').collect(), text[plus + 1..].trim()),
            None => (Vec::new(), text),
        };
        let mut key = Self::unmodified(name)?;
        let is_letter = key.code.starts_with("Key");
        if is_letter && !modifiers.is_empty() {
            // "Control+A" is how people write Control+a.
            key.shift_key = false;
            key.key.make_ascii_lowercase();
        }
        for modifier in modifiers {
            *match Self::unmodified(modifier.trim())?.name() {
                "Control" => &mut key.ctrl_key,
                "Alt" => &mut key.alt_key,
                "Shift" => &mut key.shift_key,
                "Meta" => &mut key.meta_key,
                _ => return None,
            } = true;
        }
        if is_letter && key.shift_key {
            key.key.make_ascii_uppercase();
        }
        Some(key)
    }
}

impl FromStr for Key {
    type Err = ArgumentError;

    fn from_str(text: &str) -> Result<Self, ArgumentError> {
        let expected =
            "one key such as Enter, Tab, ArrowUp or Control+a (browser_type enters text)";
        Self::parse(text).ok_or_else(|| ArgumentError::invalid("key", expected))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let modifiers = [
            (self.ctrl_key, "Control+"),
            (self.alt_key, "Alt+"),
            (self.shift_key, "Shift+"),
            (self.meta_key, "Meta+"),
        ];
        for (_, name) in modifiers.iter().filter(|(held, _)| *held) {
            f.write_str(name)?;
        }
        f.write_str(if self.key == " " { "Space" } else { &self.key })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_read_however_it_is_spelled() {
        for (text, shown, code, key_code) in [
            ("enter", "Enter", "Enter", 13),
            (" ", "Space", "Space", 32),
            ("Space", "Space", "Space", 32),
            ("arrow_down", "ArrowDown", "ArrowDown", 40),
            ("Ctrl + A", "Control+a", "KeyA", 65),
            ("cmd+shift+k", "Shift+Meta+K", "KeyK", 75),
            ("Control++", "Control+Shift++", "Equal", 187),
            ("-", "-", "Minus", 189),
            ("f", "f", "KeyF", 70),
            ("F2", "F2", "F2", 113),
            ("@", "Shift+@", "Digit2", 50),
            ("好", "好", "", 0),
        ] {
            let key: Key = text.parse().unwrap();
            assert_eq!(
                (&*key.to_string(), &*key.code, key.key_code),
                (shown, code, key_code)
            );
        }
    }

    #[test]
    fn anything_but_one_key_is_refused() {
        for text in ["", "hello", "a+b", "Control+", "Hyper+a", "F13", "\u{0}"] {
            assert!(text.parse::<Key>().is_err(), "{text:?}");
        }
    }
}
