//! Lets emphasis begin and end beside punctuation in Chinese, Japanese and Korean.
//!
//! CommonMark wants a space or more punctuation outside `**浇水：**`, and these scripts put no space
//! there. A marker with punctuation on both sides may open or close, so the parser is given a rare
//! symbol beside each such marker, which is taken out of all that it gives back.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use pulldown_cmark::{CodeBlockKind, CowStr, Event, Tag};

/// Byzantine musical symbols, which CommonMark counts as punctuation.
const PADS: RangeInclusive<char> = '\u{1D000}'..='\u{1D0F5}';

/// How far to look past punctuation for the script, as in `**“浇水”**2`.
const REACH: usize = 4;

pub struct Padded<'a> {
    pub text: Cow<'a, str>,
    pad: char,
    /// Where each pad is in `text`.
    places: Vec<usize>,
}

impl<'a> Padded<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut padded = Self {
            text: source.into(),
            pad: *PADS.start(),
            places: Vec::new(),
        };
        let gaps = gaps(source);
        if gaps.is_empty() {
            return padded;
        }
        let Some(pad) = PADS.into_iter().find(|pad| !source.contains(*pad)) else {
            return padded;
        };
        let (mut text, mut from) = (String::new(), 0);
        for gap in gaps {
            text.push_str(&source[from..gap]);
            padded.places.push(text.len());
            text.push(pad);
            from = gap;
        }
        text.push_str(&source[from..]);
        (padded.text, padded.pad) = (text.into(), pad);
        padded
    }

    /// The place in the source of a place in `text`.
    pub fn offset(&self, at: usize) -> usize {
        at - self.places.partition_point(|place| *place < at) * self.pad.len_utf8()
    }

    pub fn strip<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.places.is_empty() || !text.contains(self.pad) {
            return text.into();
        }
        text.replace(self.pad, "").into()
    }

    /// Makes an event and its range those of the source.
    pub fn restore(&self, event: &mut Event<'_>, range: &mut Range<usize>) {
        *range = self.offset(range.start)..self.offset(range.end);
        let strip = |text: &mut CowStr<'_>| {
            if let Cow::Owned(stripped) = self.strip(text) {
                *text = stripped.into();
            }
        };
        match event {
            Event::Text(text)
            | Event::Code(text)
            | Event::Html(text)
            | Event::InlineHtml(text)
            | Event::FootnoteReference(text)
            | Event::Start(
                Tag::FootnoteDefinition(text) | Tag::CodeBlock(CodeBlockKind::Fenced(text)),
            ) => strip(text),
            Event::Start(
                Tag::Link {
                    dest_url,
                    title,
                    id,
                    ..
                }
                | Tag::Image {
                    dest_url,
                    title,
                    id,
                    ..
                },
            ) => [dest_url, title, id].into_iter().for_each(strip),
            _ => {}
        }
    }
}

/// Where `source` needs a pad, in order.
fn gaps(source: &str) -> Vec<usize> {
    let (bytes, mut gaps, mut at) = (source.as_bytes(), Vec::new(), 0);
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += if byte == b'\\' { 2 } else { 1 };
        if matches!(byte, b'*' | b'_' | b'~') {
            at += bytes[at..].iter().take_while(|next| **next == byte).count();
            let (before, marker, after) = (&source[..start], &source[start..at], &source[at..]);
            if is_hemmed_in(before, marker, after) {
                // ASCII punctuation needs no pad, and may be syntax that one would break.
                let is_ascii_mark = |c: char| c.is_ascii_punctuation();
                gaps.extend((!before.ends_with(is_ascii_mark)).then_some(start));
                gaps.extend((!after.starts_with(is_ascii_mark)).then_some(at));
            }
        }
    }
    gaps
}

/// Whether `marker` stands between a letter and punctuation, in one of these scripts.
fn is_hemmed_in(before: &str, marker: &str, after: &str) -> bool {
    let (Some(last), Some(next)) = (before.chars().next_back(), after.chars().next()) else {
        return false;
    };
    let is_marker = match marker {
        // `单价*（1+税率）*数量` multiplies.
        "*" => !matches!(next, '(' | '（'),
        "**" | "***" | "__" | "~~" => true,
        // Longer runs are blanks and hidden digits; `_` and `~` are in file names and ranges.
        _ => false,
    };
    is_marker
        && !(last.is_whitespace() || next.is_whitespace())
        && !(last.is_alphanumeric() && next.is_alphanumeric())
        && (leads_to_cjk(before.chars().rev()) || leads_to_cjk(after.chars()))
}

fn leads_to_cjk(outwards: impl Iterator<Item = char>) -> bool {
    // A link's label must be padded alike wherever it stands, so a bracket ends the search.
    let decides = |c: &char| c.is_alphanumeric() || c.is_whitespace() || matches!(c, '[' | ']');
    let mut near = outwards.take(REACH);
    near.find(|c| is_cjk(*c) || decides(c)).is_some_and(is_cjk)
}

/// Han, kana, Hangul and Bopomofo, with their punctuation and the full-width forms.
fn is_cjk(c: char) -> bool {
    matches!(c,
        '\u{1100}'..='\u{11FF}'
        | '\u{2E80}'..='\u{A4CF}'
        | '\u{A960}'..='\u{A97F}'
        | '\u{AC00}'..='\u{D7FF}'
        | '\u{F900}'..='\u{FAFF}'
        | '\u{FE10}'..='\u{FE1F}'
        | '\u{FE30}'..='\u{FE6F}'
        | '\u{FF00}'..='\u{FFEF}'
        | '\u{20000}'..='\u{3FFFF}')
}
