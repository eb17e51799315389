//! Finds maths, and hides it from the Markdown parser.
//!
//! The parser's own maths knows neither `\(…\)` nor prices, and lets a lone `=` inside `$$` make
//! a heading. So each formula is overwritten with a code span of the same length, which keeps
//! every offset, and is read back from the source when that span comes out.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::{Ending, OPTIONS, is_spelled_out, line_start};
use crate::tree::Kind;

/// Bounds the search for a closing delimiter.
const MAX_FORMULA: usize = 4096;

enum Found {
    Formula {
        end: usize,
        delimiter: usize,
    },
    /// A displayed formula that is still arriving.
    Unfinished,
}

/// `source` with its formulas masked, and without an unfinished one at its end.
pub fn mask(source: &str, ending: Ending) -> Cow<'_, str> {
    if !(source.contains('$') || source.contains("\\(") || source.contains("\\[")) {
        return source.into();
    }
    let mut masked = source.as_bytes().to_vec();
    let mut at = 0;
    'runs: for run in prose(source) {
        at = at.max(run.start);
        while at < run.end {
            match formula(source, at, run.end) {
                // Backticks that touch would join into one delimiter.
                Some(Found::Formula { end, delimiter })
                    if masked[..at].last() != Some(&b'`') && masked.get(end) != Some(&b'`') =>
                {
                    overwrite(&mut masked[at..end], delimiter);
                    at = end;
                }
                Some(Found::Unfinished) if ending == Ending::Open => {
                    masked.truncate(line_start(source, at));
                    break 'runs;
                }
                _ if matches!(&masked[at..], [b'\\', ..] | [b'$', b'$', ..]) => at += 2,
                _ => at += 1,
            }
        }
    }
    String::from_utf8(masked).map_or(source.into(), Cow::Owned)
}

/// The formula that a code span at `range` stands for, if it stands for one.
pub fn unmask(source: &str, range: Range<usize>) -> Option<Kind> {
    let written = source.get(range.clone())?;
    let (delimiter, display) = match written.as_bytes() {
        [b'$', b'$', ..] | [b'\\', b'[', ..] => (2, true),
        [b'\\', b'(', ..] => (2, false),
        [b'$', ..] => (1, false),
        _ => return None,
    };
    let inner = written.get(delimiter..written.len().checked_sub(delimiter)?)?;
    let quoted = inner.contains('\n') && before_on_line(source, range.start).contains('>');
    let margin: &[char] = if quoted {
        &[' ', '\t', '>']
    } else {
        &[' ', '\t']
    };
    let lines: Vec<_> = inner
        .lines()
        .map(|line| line.trim_start_matches(margin))
        .collect();
    Some(Kind::Maths {
        tex: lines.join("\n").trim().to_owned(),
        display,
    })
}

/// The stretches of `source` that are running text: not code, HTML or a link's address.
fn prose(source: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let (mut joined, mut verbatim, mut stray_backtick) = (false, false, false);
    let mut links = Vec::new();
    for (event, range) in Parser::new_ext(source, OPTIONS).into_offset_iter() {
        match event {
            Event::Text(_) if verbatim => {}
            // It would pair with a mask, so the rest of its block goes without.
            Event::Text(text) if stray_backtick || text.contains('`') => stray_backtick = true,
            Event::Text(_) => {
                match runs.last_mut() {
                    Some(run) if joined => run.end = range.end,
                    _ => {
                        let escaped = source.as_bytes()[..range.start].ends_with(b"\\");
                        runs.push(range.start - usize::from(escaped)..range.end);
                    }
                }
                joined = true;
            }
            Event::Start(Tag::Link { link_type, .. } | Tag::Image { link_type, .. }) => {
                links.push(link_type);
                joined &= !is_spelled_out(link_type);
                verbatim = source.as_bytes().get(range.start) == Some(&b'<');
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                joined &= !links.pop().is_some_and(is_spelled_out);
                verbatim = false;
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough)
            | Event::FootnoteReference(_)
            | Event::SoftBreak
            | Event::HardBreak => {}
            Event::Code(_) | Event::InlineHtml(_) => joined = false,
            block => {
                verbatim = matches!(block, Event::Start(Tag::CodeBlock(_)));
                (joined, stray_backtick) = (false, false);
            }
        }
    }
    runs
}

fn formula(source: &str, at: usize, run_end: usize) -> Option<Found> {
    let closer = match &source.as_bytes()[at..] {
        [b'$', b'$', ..] => "$$",
        [b'\\', b'[', ..] => "\\]",
        [b'\\', b'(', ..] => "\\)",
        [b'$', ..] => "$",
        _ => return None,
    };
    let delimiter = closer.len();
    let from = at + delimiter;
    let ahead = &source[from..source.floor_char_boundary(from + MAX_FORMULA)];
    // Stopping at the next opener keeps a text full of them linear.
    let tex = up_to_unescaped(ahead, [closer, &source[at..from]]);
    let end = from + tex.len() + delimiter;
    let stands_alone = matches!(closer, "$$" | "\\]")
        && tex.trim_start_matches([' ', '\r']).starts_with('\n')
        && is_margin(before_on_line(source, at))
        && !has_blank_line(tex);
    if tex.contains('`') {
        return None;
    }
    if !source[from + tex.len()..].starts_with(closer) {
        return (stands_alone && from + tex.len() == source.len()).then_some(Found::Unfinished);
    }
    let is_maths = match closer {
        "$" => is_between_dollars(&source[..at], tex, &source[end..]),
        "$$" => !tex.starts_with('$') && (has_operator(tex) || !has_word(tex)),
        // `\[1\]` is more often a pair of escaped brackets.
        "\\]" => stands_alone || tex.contains(['\\', '^', '=', '+']) || tex.starts_with(' '),
        _ => true,
    };
    (is_maths && !tex.trim().is_empty() && (stands_alone || end <= run_end))
        .then_some(Found::Formula { end, delimiter })
}

/// Pandoc's rule for single dollars, tightened for prices and shell variables.
fn is_between_dollars(before: &str, tex: &str, after: &str) -> bool {
    let follows_price = tex.starts_with(|c: char| c.is_ascii_digit()) && !tex.is_ascii();
    let is_prose = !has_operator(tex) && (has_word(tex) || follows_price);
    !is_prose
        && !tex.starts_with([')', ']', ',', '/', '*', '"'])
        && tex.trim() == tex
        && !tex.contains('\n')
        && !before.ends_with(|c: char| c.is_ascii_alphanumeric())
        && !after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '{')
}

fn has_operator(tex: &str) -> bool {
    tex.contains(['\\', '^', '_', '=', '+', '{', '<', '>'])
}

/// Whether a space is followed by two letters, as it is in a sentence.
fn has_word(tex: &str) -> bool {
    let is_word = |part: &str| part.chars().take_while(|c| c.is_alphabetic()).count() > 1;
    tex.split(' ').skip(1).any(is_word)
}

fn up_to_unescaped<'a>(text: &'a str, stops: [&str; 2]) -> &'a str {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at < bytes.len() {
        if stops
            .iter()
            .any(|stop| bytes[at..].starts_with(stop.as_bytes()))
        {
            return &text[..at];
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    text
}

fn has_blank_line(tex: &str) -> bool {
    let mut lines = tex.split_inclusive('\n').skip(1);
    lines.any(|line| line.ends_with('\n') && is_margin(line))
}

fn before_on_line(source: &str, at: usize) -> &str {
    &source[line_start(source, at)..at]
}

fn is_margin(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte == b'>' || byte.is_ascii_whitespace())
}

/// Line ends are overwritten too, so no line of a formula can begin a block.
fn overwrite(formula: &mut [u8], delimiter: usize) {
    let length = formula.len();
    formula.fill(b'`');
    formula[delimiter..length - delimiter].fill(b'x');
}
