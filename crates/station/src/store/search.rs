//! Turns what people type into full-text queries, and matches into snippets.
//!
//! SQLite's tokenizer takes a run of Chinese as one word. So each such character is indexed as a
//! word of its own, and a run in a query is looked up as a phrase.

use std::ops::Range;

const MAX_TERMS: usize = 32;
const MAX_QUERY_CHARS: usize = 500;
const CHARS_BEFORE_MATCH: usize = 60;
const SNIPPET_CHARS: usize = 240;

/// Thai, Lao, kana, Han and Hangul, whose words are not reliably set off by spaces.
fn is_unspaced(c: char) -> bool {
    c.is_alphanumeric()
        && matches!(c, '\u{0E00}'..='\u{0EFF}' | '\u{3040}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}'
            | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// `text` as it is indexed.
pub fn spaced(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unspaced(c) {
            out.extend([' ', c, ' ']);
        } else {
            out.push(c);
        }
    }
    out
}

#[derive(Debug)]
pub struct Query {
    /// Lower-case and purely alphanumeric, so that none can be read as query syntax.
    terms: Vec<String>,
    operator: &'static str,
}

impl Query {
    /// A strict query, then a loose one that takes any word, word stem or pair of characters.
    pub fn attempts(text: &str) -> Vec<Self> {
        let chars: Vec<char> = text.chars().take(MAX_QUERY_CHARS).map(lower).collect();
        let words = chars
            .split(|c| !c.is_alphanumeric())
            .flat_map(|run| run.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)));
        let strict = words
            .clone()
            .map(String::from_iter)
            .take(MAX_TERMS)
            .collect();
        let loose = words.flat_map(loosen).take(MAX_TERMS).collect();
        [
            Self {
                terms: strict,
                operator: " AND ",
            },
            Self {
                terms: loose,
                operator: " OR ",
            },
        ]
        .into_iter()
        .filter(|query| !query.terms.is_empty())
        .collect()
    }

    /// In FTS5's syntax; each term matches as a prefix.
    pub fn expression(&self) -> String {
        let phrases: Vec<_> = self
            .terms
            .iter()
            .map(|term| format!("\"{}\"*", spaced(term)))
            .collect();
        phrases.join(self.operator)
    }

    /// The text around the first match, or the beginning if only the title matched.
    pub fn snippet(&self, content: &str) -> String {
        let first = self.next_match(content, 0).map_or(0, |found| found.start);
        let start = content[..first]
            .char_indices()
            .nth_back(CHARS_BEFORE_MATCH)
            .map_or(0, |(at, _)| at);
        let length = content[start..]
            .char_indices()
            .nth(SNIPPET_CHARS)
            .map(|(at, _)| at);
        let shown = &content[start..length.map_or(content.len(), |length| start + length)];
        let mut snippet = String::from(if start > 0 { "…" } else { "" });
        let mut at = 0;
        while let Some(found) = self.next_match(shown, at) {
            snippet.extend([
                &shown[at..found.start],
                "<mark>",
                &shown[found.clone()],
                "</mark>",
            ]);
            at = found.end;
        }
        snippet + &shown[at..] + if length.is_some() { "…" } else { "" }
    }

    fn next_match(&self, text: &str, from: usize) -> Option<Range<usize>> {
        let is_letter = |c: char| c.is_alphanumeric() && !is_unspaced(c);
        text[from..].char_indices().find_map(|(offset, c)| {
            let start = from + offset;
            if !c.is_alphanumeric() || (is_letter(c) && text[..start].ends_with(is_letter)) {
                return None;
            }
            let rest = &text[start..];
            let begins_rest = |term: &&String| {
                term.chars()
                    .eq(rest.chars().take(term.chars().count()).map(lower))
            };
            let term = self.terms.iter().find(begins_rest)?;
            let length = if is_letter(c) {
                rest.find(|c| !is_letter(c)).unwrap_or(rest.len())
            } else {
                term.len()
            };
            Some(start..start + length)
        })
    }
}

fn lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

fn loosen(word: &[char]) -> Vec<String> {
    if word.iter().copied().all(is_unspaced) {
        return word
            .windows(word.len().min(2))
            .map(String::from_iter)
            .collect();
    }
    let word = String::from_iter(word);
    let stem = ["ing", "ies", "es", "ed", "s"]
        .iter()
        .find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() > 2));
    // As prefixes, words like "a" and "is" would match nearly every document.
    Some(stem.unwrap_or(&word).to_owned())
        .filter(|term| term.len() > 2)
        .into_iter()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn snippet(query: &str, content: &str) -> String {
        Query::attempts(query)[0].snippet(content)
    }

    #[test]
    fn a_snippet_marks_whole_words_that_begin_with_a_term() {
        assert_eq!(
            snippet("TOMA", "Tomatoes, not automata"),
            "<mark>Tomatoes</mark>, not automata"
        );
        assert_eq!(
            snippet("番茄", "清晨给番茄浇水"),
            "清晨给<mark>番茄</mark>浇水"
        );
    }

    #[test]
    fn a_snippet_of_a_long_document_is_the_part_around_the_match() {
        let filler = "é ".repeat(500);
        let found = snippet("basil", &format!("{filler}basil {filler}"));
        assert!(
            found.starts_with('…') && found.ends_with('…') && found.contains("<mark>basil</mark>")
        );
        assert!(found.chars().count() < 260);
    }

    #[test]
    fn query_syntax_is_only_punctuation() {
        assert_eq!(
            Query::attempts("\"a\" NOT (b*")[0].expression(),
            r#""a"* AND "not"* AND "b"*"#
        );
        assert!(Query::attempts("\"*:").is_empty());
    }
}
