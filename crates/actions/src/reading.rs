//! A page's visible text as Markdown, and its division into results.

use serde::Deserialize;
use ts_rs::TS;

/// The size of the text in one `browser_read_page` result.
pub const PAGE_BYTES: usize = 12_000;

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Block {
    #[serde(flatten)]
    pub content: Content,
    /// How many quotations hold it.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub quotes: usize,
    /// How many list items hold it.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub depth: usize,
    /// Set on the first block of a list item.
    pub marker: Option<Marker>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Marker {
    /// Its number in an ordered list.
    pub number: Option<i64>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Content {
    Heading {
        level: usize,
        runs: Vec<TextRun>,
    },
    Paragraph {
        runs: Vec<TextRun>,
    },
    Code {
        text: String,
    },
    Table {
        rows: Vec<Vec<Vec<TextRun>>>,
    },
    /// Stands for the text of another document.
    Frame {
        id: u32,
        name: String,
        origin: String,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct TextRun {
    pub text: String,
    pub href: Option<String>,
    #[ts(as = "Option<_>", optional)]
    pub code: bool,
}

/// Deeper nesting is shown at this depth, so that a page cannot multiply its own size.
const MAX_NESTING: usize = 8;

impl Block {
    /// Appends the block, set off from what came before. A frame's text is the caller's to add.
    pub fn write(&self, markdown: &mut String) {
        let body = match &self.content {
            Content::Heading { level, runs } => {
                format!(
                    "{} {}",
                    "#".repeat((*level).clamp(1, 6)),
                    inline(runs).replace('\n', " ")
                )
            }
            Content::Paragraph { runs } => inline(runs),
            Content::Code { text } => {
                let fence = "`".repeat(longest_backticks(text).max(2) + 1);
                format!("{fence}\n{}\n{fence}", text.trim_matches('\n'))
            }
            Content::Table { rows } => table(rows),
            Content::Frame { .. } => return,
        };
        let quotes = "> ".repeat(self.quotes.min(MAX_NESTING));
        let indent = "   ".repeat(self.depth.min(MAX_NESTING).saturating_sub(1));
        let mut lead = match &self.marker {
            Some(Marker {
                number: Some(number),
            }) => format!("{number}. "),
            Some(Marker { number: None }) => "- ".to_owned(),
            None => " ".repeat(self.depth.min(1) * 3),
        };
        if self.marker.is_none() || !ends_in_list(markdown) {
            separate(markdown);
        }
        for line in body.lines() {
            markdown.extend([&quotes, &indent, &lead, line, "\n"]);
            lead = " ".repeat(lead.len());
        }
    }

    /// The destinations of its links.
    pub fn links(&self) -> Vec<&str> {
        let runs: Vec<&TextRun> = match &self.content {
            Content::Heading { runs, .. } | Content::Paragraph { runs } => runs.iter().collect(),
            Content::Table { rows } => rows.iter().flatten().flatten().collect(),
            Content::Code { .. } | Content::Frame { .. } => Vec::new(),
        };
        runs.into_iter()
            .filter_map(|run| run.href.as_deref())
            .collect()
    }
}

/// Ends the text with a blank line, unless it is empty.
pub fn separate(markdown: &mut String) {
    while !markdown.is_empty() && !markdown.ends_with("\n\n") {
        markdown.push('\n');
    }
}

fn ends_in_list(markdown: &str) -> bool {
    let last = markdown
        .lines()
        .next_back()
        .unwrap_or_default()
        .trim_start_matches([' ', '>']);
    last.starts_with("- ")
        || last
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .starts_with(". ")
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

fn inline(runs: &[TextRun]) -> String {
    let mut line = String::new();
    for TextRun { text, href, code } in runs {
        let core = text.trim();
        if core.is_empty() || (href.is_none() && !code) {
            line.push_str(text);
            continue;
        }
        line.push_str(&text[..text.len() - text.trim_start().len()]);
        match href {
            Some(href) => {
                let label = core
                    .replace('[', "\\[")
                    .replace(']', "\\]")
                    .replace('\n', " ");
                let href = href.replace(' ', "%20");
                let balanced = href.matches('(').count() == href.matches(')').count();
                let (open, close) = if balanced { ("](", ")") } else { ("](<", ">)") };
                line.extend(["[", &label, open, &href, close]);
            }
            None => {
                let ticks = "`".repeat(longest_backticks(core) + 1);
                line.extend([&ticks, core, &ticks]);
            }
        }
        line.push_str(&text[text.trim_end().len()..]);
    }
    line.lines()
        .map(str::trim)
        .collect::<Vec<_>>()
        .join("\n")
        .trim()
        .to_owned()
}

fn table(rows: &[Vec<Vec<TextRun>>]) -> String {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let cell = |runs: &Vec<TextRun>| inline(runs).replace('|', "\\|").replace('\n', " ");
    let mut lines = Vec::new();
    for row in rows {
        let mut cells: Vec<_> = row.iter().map(cell).collect();
        let is_header = lines.is_empty();
        if is_header {
            cells.resize(width, String::new());
        }
        lines.push(format!("| {} |", cells.join(" | ")));
        if is_header {
            lines.push(format!("|{}", " --- |".repeat(width)));
        }
    }
    lines.join("\n")
}

/// The part of a text that starts at `start` and fits `bytes`, cut between paragraphs, lines or
/// words where it can be, with the start of the next part. `None` if `start` is no place in it.
pub fn part(text: &str, start: usize, bytes: usize) -> Option<(&str, Option<usize>)> {
    let rest = text.get(start..)?;
    if rest.len() <= bytes {
        return Some((rest, None));
    }
    let window = &rest[..rest.ceil_char_boundary(bytes.max(1))];
    let cut = |gap: &&str| {
        window
            .rfind(gap)
            .map(|at| at + gap.len())
            .filter(|end| *end > bytes / 2)
    };
    let end = ["\n\n", "\n", " ", "。"]
        .iter()
        .find_map(cut)
        .unwrap_or(window.len());
    Some((&rest[..end], (end < rest.len()).then_some(start + end)))
}
