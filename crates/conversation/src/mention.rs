//! The `@tab` and `/command` that a user is in the middle of typing.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    /// `@`, at the start of any word.
    Tab,
    /// `/`, at the start of the message.
    Command,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mention {
    pub trigger: Trigger,
    /// What follows the sign, in lower case.
    pub query: String,
    /// The bytes of the sign and the query.
    span: Range<usize>,
}

impl Mention {
    /// `caret` counts UTF-16 units, as a text field does.
    pub fn at(text: &str, caret: usize) -> Option<Self> {
        let mut units = 0;
        let past_caret = text.char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units > caret
        });
        let end = past_caret.map_or(text.len(), |(at, _)| at);
        let word = text[..end].rsplit(char::is_whitespace).next()?;
        let (trigger, query) = match word.strip_prefix('/') {
            Some(query) if word.len() == end => (Trigger::Command, query),
            // Chinese has no spaces between words, so only an email address rules a mention out.
            _ => match word.rsplit_once('@')? {
                (before, _) if before.ends_with(|c: char| c.is_ascii_alphanumeric()) => {
                    return None;
                }
                (_, query) => (Trigger::Tab, query),
            },
        };
        Some(Self {
            trigger,
            query: query.to_lowercase(),
            span: end - query.len() - 1..end,
        })
    }

    pub fn matches(&self, name: &str) -> bool {
        name.to_lowercase().contains(&self.query)
    }

    /// Whether it can only be a call for the list. Among other words, `@ed` may be a person.
    pub fn is_deliberate(&self, text: &str) -> bool {
        self.trigger == Trigger::Command
            || self.query.is_empty()
            || self.replace(text, "").trim().is_empty()
    }

    /// `text` with `insert` in the mention's place.
    pub fn replace(&self, text: &str, insert: &str) -> String {
        match (text.get(..self.span.start), text.get(self.span.end..)) {
            (Some(before), Some(after)) => [before, insert, after].concat(),
            _ => text.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(before: &str, after: &str) -> Option<(Trigger, String, String)> {
        let text = format!("{before}{after}");
        let mention = Mention::at(&text, before.encode_utf16().count())?;
        Some((
            mention.trigger,
            mention.query.clone(),
            mention.replace(&text, "*"),
        ))
    }

    #[test]
    fn a_mention_is_found_at_the_caret() {
        assert_eq!(
            typed("🌱 比较@Sho", " now"),
            Some((Trigger::Tab, "sho".into(), "🌱 比较* now".into()))
        );
        assert_eq!(
            typed("/", ""),
            Some((Trigger::Command, String::new(), "*".into()))
        );
    }

    #[test]
    fn a_name_in_a_sentence_may_be_meant_as_text() {
        let is_deliberate = |text: &str| Mention::at(text, text.len()).unwrap().is_deliberate(text);
        assert_eq!(
            ["@ed", "Compare with @", "/sum", "Write a reply to @ed"].map(is_deliberate),
            [true, true, true, false]
        );
    }

    #[test]
    fn addresses_and_paths_are_not_mentions() {
        for text in ["", "mail a@example.test", "see /usr", "@shop "] {
            assert_eq!(typed(text, ""), None, "{text}");
        }
    }
}
