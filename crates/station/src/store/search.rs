//! Turns what people type into full-text queries, and matches into snippets.
//!
//! SQLite's tokenizer takes a run of Chinese as one word. So each such character is indexed as a
//! word of its own, and a run in a query is looked up as a phrase.

use std::ops::Range;

use unicode_normalization::char::decompose_canonical;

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

/// `text` as PostgreSQL searches it: each word in lower case, with no accents and after one space.
/// These are the words that SQLite's tokenizer finds in the [`spaced`] text.
pub fn folded(text: &str) -> String {
    let (mut out, mut is_in_word) = (String::with_capacity(text.len()), false);
    let is_accent = |c: &char| ('\u{300}'..='\u{36F}').contains(c);
    for c in text.chars().filter(|c| !is_accent(c)) {
        if c.is_alphanumeric() {
            if !is_in_word || is_unspaced(c) {
                out.push(' ');
            }
            match lower(c) {
                latin @ ('\u{C0}'..='\u{24F}' | '\u{1E00}'..='\u{1EFF}') => {
                    decompose_canonical(latin, |part| {
                        out.extend(Some(part).filter(|it| !is_accent(it)))
                    });
                }
                other => out.push(other),
            }
        }
        is_in_word = c.is_alphanumeric() && !is_unspaced(c);
    }
    out
}

#[derive(Debug)]
pub struct Query {
    /// Lower-case and purely alphanumeric, so that none can be read as query syntax.
    terms: Vec<String>,
    needs_all: bool,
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
                needs_all: true,
            },
            Self {
                terms: loose,
                needs_all: false,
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
        phrases.join(if self.needs_all { " AND " } else { " OR " })
    }

    /// The terms as they stand in [`folded`] text, between commas, and how many must be there.
    pub fn folded_terms(&self) -> (String, usize) {
        let mut terms = Vec::from_iter(self.terms.iter().map(|term| folded(term)));
        // A lone combining mark folds to nothing.
        terms.retain(|term| !term.is_empty());
        (
            terms.join(","),
            if self.needs_all { terms.len() } else { 1 },
        )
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
        let initials = Vec::from_iter(self.terms.iter().filter_map(|term| term.chars().next()));
        text[from..].char_indices().find_map(|(offset, c)| {
            let start = from + offset;
            if !initials.contains(&lower(c)) || (is_letter(c) && text[..start].ends_with(is_letter))
            {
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
    match c.is_ascii() {
        true => c.to_ascii_lowercase(),
        false => c.to_lowercase().next().unwrap_or(c),
    }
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
    fn folded_text_has_one_space_before_each_plain_word() {
        assert_eq!(
            folded("Cafe\u{301}s, ÉTÉ: 用pH试纸"),
            " cafes ete 用 ph 试 纸"
        );
    }

    #[test]
    fn a_term_that_folds_to_nothing_is_left_out() {
        let query = &Query::attempts("a \u{345}")[0];
        assert_eq!(query.folded_terms(), (" a".into(), 1));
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
