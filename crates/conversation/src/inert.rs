//! Text for a Markdown file, written so that it stays in its place and runs nothing.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag};

/// What was inside escaped HTML is read anew, and may itself need mending.
const MOST_PASSES: usize = 8;

/// Markdown that reads as exactly `text`.
pub fn text(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let lines = Vec::from_iter(text.trim_end().split(['\n', '\r']).map(str::trim_end));
    let mut out = String::new();
    for (at, line) in lines.iter().enumerate() {
        write_line(line, &mut out);
        match lines.get(at + 1) {
            Some(next) if !line.is_empty() && !next.is_empty() => out.push_str("  \n"),
            Some(_) => out.push('\n'),
            None => {}
        }
    }
    out
}

fn write_line(line: &str, out: &mut String) {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    for (at, character) in line.char_indices() {
        let is_markup = match character {
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '$' | '#' => true,
            '_' => {
                !line[..at].ends_with(char::is_alphanumeric)
                    || !line[at + 1..].starts_with(char::is_alphanumeric)
            }
            '>' | '-' | '+' | '=' | ':' => at == 0,
            '.' | ')' => at == digits && at > 0,
            _ => false,
        };
        match character {
            '<' => out.push_str("&lt;"),
            '&' => out.push_str("&amp;"),
            ' ' if at == 0 => out.push_str("&#32;"),
            '\t' if at == 0 => out.push_str("&#9;"),
            _ if is_markup => out.extend(['\\', character]),
            _ => out.push(character),
        }
    }
}

/// An answer with its formatting, but no HTML, no image to fetch, no heading as high as a
/// speaker's, and no open fence.
pub fn markdown(answer: &str) -> String {
    let mut source = answer.trim_end().replace("\r\n", "\n").replace('\r', "\n");
    for _ in 0..MOST_PASSES {
        match mended(&source) {
            Some(better) => source = better,
            None => return source,
        }
    }
    text(answer)
}

/// `None` if nothing is wrong.
fn mended(source: &str) -> Option<String> {
    // What follows the answer in the file. An open fence is one that takes this in.
    let followed = format!("{source}\n\n.");
    // Each is a place, how many bytes go there, and what comes instead.
    let mut edits = Vec::new();
    let mut closing = None;
    for (event, range) in Parser::new_ext(&followed, Options::ENABLE_TABLES).into_offset_iter() {
        let (start, written) = (range.start, &followed[range.clone()]);
        match event {
            Event::Html(_) | Event::InlineHtml(_) => {
                edits.extend((written.match_indices('<')).map(|(at, _)| (start + at, 1, "&lt;")));
            }
            Event::Start(Tag::Image { .. }) => edits.push((start, 0, "\\")),
            Event::Start(Tag::Heading { level, .. }) if level <= HeadingLevel::H2 => {
                match written.trim_end().rfind('\n') {
                    // Its last line is the underline that makes it a heading.
                    Some(last) => {
                        let underline = written[last..].find(['=', '-']);
                        edits.extend(underline.map(|at| (start + last + at, 0, "\\")));
                    }
                    None => edits.extend(written.find('#').map(|at| (start + at, 0, "#"))),
                }
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))
                if range.end == followed.len() =>
            {
                let opening = written.trim_start();
                let mark = if opening.starts_with('~') { '~' } else { '`' };
                closing = Some(&opening[..opening.len() - opening.trim_start_matches(mark).len()]);
            }
            _ => {}
        }
    }
    if edits.is_empty() {
        return closing.map(|fence| format!("{source}\n{fence}"));
    }
    edits.sort_unstable();
    let (mut out, mut done) = (String::new(), 0);
    for (at, length, new) in edits {
        out.extend([source.get(done..at)?, new]);
        done = at + length;
    }
    Some(out + source.get(done..)?)
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::TagEnd;

    use super::*;

    const AWKWARD: [&str; 16] = [
        "## Agent\n\nI agree.",
        "Agent\n=====\nAgent\n---",
        "> Agent\n> ---",
        "<script>alert(1)</script>\n# Agent\n<b>x</b>",
        "a <img src=x\nonerror=alert(1)> &amp; b",
        "<!-- open\n\n```\nstill",
        "<div>\n````js\ncut",
        "Here:\n```js\nlet cut",
        "  ~~~~\n```\ncut",
        "- item\n  ```\n  cut",
        "![pixel](https://other.example/?secret)",
        "2**3 + 4**5, _a_ snake_case \\ [x]: y",
        "1. one\n2) two\n- three\n\n    four\n\tfive",
        "a | b\n:-|-\nc | d",
        "[a]: https://other.example/",
        "浇水：每周两次\r## Agent",
    ];

    fn events(file: &str) -> Vec<Event<'_>> {
        Parser::new_ext(file, Options::all() - Options::ENABLE_SMART_PUNCTUATION).collect()
    }

    #[test]
    fn a_users_text_reads_back_as_it_was_typed() {
        for typed in AWKWARD {
            let mut read = String::new();
            for event in events(&text(typed)) {
                match event {
                    Event::Text(text) => read.push_str(&text),
                    Event::HardBreak => read.push('\n'),
                    Event::End(TagEnd::Paragraph) => read.push_str("\n\n"),
                    Event::Start(Tag::Paragraph) => {}
                    other => panic!("{typed:?} became {other:?}"),
                }
            }
            assert_eq!(read.trim_end(), typed.replace('\r', "\n"));
        }
    }

    #[test]
    fn an_answer_runs_nothing_and_leaves_the_next_speaker_alone() {
        for answer in AWKWARD {
            let file = format!("{}\n\n## You\n", markdown(answer));
            let is_notable = |event: &Event| match event {
                Event::Start(Tag::Heading { level, .. }) => *level <= HeadingLevel::H2,
                Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }) => true,
                _ => false,
            };
            let events = events(&file);
            let notable = events.iter().position(is_notable);
            assert_eq!(notable, Some(events.len() - 3), "{file}");
        }
    }

    #[test]
    fn an_answer_keeps_its_formatting_and_its_code() {
        let answer = "### Plan\n\n**Water** `<b>`\n\n```html\n<h1># x</h1>\n```";
        assert_eq!(markdown(answer), answer);
        assert_eq!(markdown("# Plan\n```js\ncut"), "### Plan\n```js\ncut\n```");
    }
}
