//! Folds the parser's events into the tree.

use std::mem;
use std::ops::Range;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Tag, TagEnd};

use super::{Ending, autolink, maths};
use crate::plain::text_of;
use crate::tree::{Align, Kind, MAX_DEPTH, Node, Target};

const LINES_PER_RUN: usize = 32;

/// In bytes, which also counts wide characters as wider.
const WORDY_CELL: usize = 28;

/// Short rows are padded to the header's width, which could make millions of cells of a few lines.
const MAX_PADDING_CELLS: usize = 12;

pub struct Builder<'a> {
    source: &'a str,
    ending: Ending,
    blocks: Vec<Node>,
    open: Vec<Node>,
    /// For each tag that has not ended, whether it has a node in `open`.
    kept: Vec<bool>,
    columns: Vec<Alignment>,
    code_lines: usize,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a str, ending: Ending) -> Self {
        Self {
            source,
            ending,
            blocks: Vec::new(),
            open: Vec::new(),
            kept: Vec::new(),
            columns: Vec::new(),
            code_lines: 0,
        }
    }

    pub fn finish(mut self) -> Vec<Node> {
        autolink::link_bare_addresses(&mut self.blocks);
        self.blocks
    }

    pub fn take(&mut self, event: Event<'_>, range: Range<usize>) {
        let start = range.start;
        match event {
            Event::Start(tag) => {
                let kind = self.kind_of(tag, range);
                self.kept.push(kind.is_some());
                self.open
                    .extend(kind.map(|kind| Node::leaf(kind).at(start)));
            }
            Event::End(tag) => self.end(tag),
            Event::Text(text) if matches!(self.parent(), Some(Kind::Code { .. })) => {
                self.code(&text, start);
            }
            // Models have no other way to break a line in a table cell.
            Event::InlineHtml(html) if matches!(&*html, "<br>" | "<br/>" | "<br />") => {
                self.push(Node::leaf(Kind::Break));
            }
            Event::Html(html) | Event::InlineHtml(html) => self.raw_html(&html, start),
            Event::Text(text) | Event::InlineMath(text) | Event::DisplayMath(text) => {
                self.text(&text, start);
            }
            Event::Code(code) => {
                let node = match maths::unmask(self.source, range) {
                    Some(maths) => Node::leaf(maths),
                    None => Node::new(Kind::CodeSpan, vec![Node::text(&*code)]),
                };
                self.push(node.at(start));
            }
            // Marks are found in the text later, so that they need no definition to be seen.
            Event::FootnoteReference(label) => self.text(&format!("[^{label}]"), start),
            Event::SoftBreak | Event::HardBreak => self.push(Node::leaf(Kind::Break)),
            Event::Rule => self.push(Node::leaf(Kind::Rule).at(start)),
            Event::TaskListMarker(done) => self.push(Node::leaf(Kind::Task { done })),
        }
    }

    fn kind_of(&mut self, tag: Tag<'_>, range: Range<usize>) -> Option<Kind> {
        let has_room = self.open.len() < MAX_DEPTH;
        match tag {
            Tag::Paragraph | Tag::HtmlBlock => Some(Kind::Paragraph),
            Tag::Heading { level, .. } => Some(Kind::Heading(level as u8)),
            Tag::BlockQuote(_) if has_room => Some(Kind::Quote),
            Tag::List(first) if has_room => Some(Kind::List(first)),
            Tag::Item if matches!(self.parent(), Some(Kind::List(_))) => Some(Kind::Item),
            Tag::FootnoteDefinition(label) if has_room => Some(Kind::Footnote(label.to_string())),
            Tag::CodeBlock(style) => Some(self.code_block(&style, range.end)),
            Tag::Table(columns) => {
                self.columns = columns;
                Some(Kind::Table)
            }
            Tag::TableHead => Some(Kind::TableHead),
            Tag::TableRow => Some(Kind::Row),
            Tag::TableCell => self.open.last().map(|row| Kind::Cell {
                header: row.kind == Kind::TableHead,
                wordy: false,
                align: match self.columns.get(row.children.len()) {
                    Some(Alignment::Left) => Some(Align::Left),
                    Some(Alignment::Center) => Some(Align::Center),
                    Some(Alignment::Right) => Some(Align::Right),
                    Some(Alignment::None) | None => None,
                },
            }),
            Tag::Emphasis if has_room => Some(Kind::Emphasis),
            Tag::Strong if has_room => Some(Kind::Strong),
            Tag::Strikethrough if has_room => Some(Kind::Strikethrough),
            Tag::Link {
                link_type,
                dest_url,
                title,
                ..
            } if has_room => {
                let scheme = if link_type == LinkType::Email {
                    "mailto:"
                } else {
                    ""
                };
                let address = format!("{scheme}{dest_url}");
                Some(Kind::Link(Target {
                    address,
                    title: title.to_string(),
                }))
            }
            Tag::Image {
                dest_url, title, ..
            } if has_room => {
                let target = Target {
                    address: dest_url.to_string(),
                    title: title.to_string(),
                };
                Some(Kind::Image {
                    target,
                    alt: String::new(),
                })
            }
            _ => None,
        }
    }

    fn code_block(&mut self, style: &CodeBlockKind<'_>, end: usize) -> Kind {
        self.code_lines = 0;
        match style {
            CodeBlockKind::Indented => Kind::Code {
                language: String::new(),
                complete: false,
            },
            CodeBlockKind::Fenced(info) => Kind::Code {
                language: info
                    .split_whitespace()
                    .next()
                    .unwrap_or_default()
                    .to_owned(),
                complete: self.ending == Ending::Final || end < self.source.len(),
            },
        }
    }

    fn end(&mut self, tag: TagEnd) {
        if self.kept.pop() != Some(true) {
            // An item past the nesting limit still gets a line of its own.
            let last = self.siblings().last();
            if tag == TagEnd::Item && last.is_some_and(|node| matches!(node.kind, Kind::Text(_))) {
                self.push(Node::leaf(Kind::Break));
            }
            return;
        }
        let Some(mut node) = self.open.pop() else {
            return;
        };
        match &mut node.kind {
            Kind::Item => node.children = with_bare_first_paragraph(node.children),
            Kind::Image { alt, .. } => *alt = text_of(&mem::take(&mut node.children)),
            Kind::TableHead => node.children = vec![Node::new(Kind::Row, node.children)],
            Kind::Cell { wordy, .. } => *wordy = text_of(&node.children).len() > WORDY_CELL,
            Kind::Row => {
                let written = node
                    .children
                    .iter()
                    .rposition(|cell| !cell.children.is_empty());
                node.children
                    .truncate(written.map_or(0, |last| last + 1) + MAX_PADDING_CELLS);
            }
            Kind::Table if node.children.len() > 1 => {
                let rows = node.children.split_off(1);
                node.children.push(Node::new(Kind::TableBody, rows));
            }
            Kind::Paragraph if tag == TagEnd::HtmlBlock => {
                while node
                    .children
                    .pop_if(|last| last.kind == Kind::Break)
                    .is_some()
                {}
            }
            _ => {}
        }
        self.push(node);
    }

    fn code(&mut self, text: &str, mut start: usize) {
        for line in text.split_inclusive('\n') {
            if self.siblings().len() <= self.code_lines / LINES_PER_RUN {
                self.push(Node::leaf(Kind::Lines).at(start));
            }
            if let Some(run) = self.siblings().last_mut() {
                append_text(&mut run.children, line, start);
            }
            self.code_lines += usize::from(line.ends_with('\n'));
            start += line.len();
        }
    }

    fn raw_html(&mut self, html: &str, start: usize) {
        for line in html.split_inclusive('\n') {
            self.text(line.trim_end_matches(['\r', '\n']), start);
            if line.ends_with('\n') {
                self.push(Node::leaf(Kind::Break));
            }
        }
    }

    fn text(&mut self, text: &str, start: usize) {
        append_text(self.siblings(), text, start);
    }

    fn push(&mut self, node: Node) {
        self.siblings().push(node);
    }

    fn parent(&self) -> Option<&Kind> {
        self.open.last().map(|node| &node.kind)
    }

    fn siblings(&mut self) -> &mut Vec<Node> {
        self.open
            .last_mut()
            .map_or(&mut self.blocks, |parent| &mut parent.children)
    }
}

fn append_text(nodes: &mut Vec<Node>, text: &str, start: usize) {
    match nodes.last_mut() {
        Some(Node {
            kind: Kind::Text(last),
            ..
        }) => last.push_str(text),
        _ if text.is_empty() => {}
        _ => nodes.push(Node::text(text).at(start)),
    }
}

/// Gives an item the same children whether its list is tight or loose.
fn with_bare_first_paragraph(children: Vec<Node>) -> Vec<Node> {
    let mut blocks: Vec<Node> = Vec::new();
    let mut in_run = false;
    for child in children {
        let inline = child.kind.is_inline();
        match blocks.last_mut() {
            Some(paragraph) if inline && in_run => paragraph.children.push(child),
            _ if inline => {
                let start = child.start;
                blocks.push(Node::new(Kind::Paragraph, vec![child]).at(start));
            }
            _ => blocks.push(child),
        }
        in_run = inline;
    }
    match blocks.first_mut() {
        Some(first) if first.kind == Kind::Paragraph => {
            let mut bare = mem::take(&mut first.children);
            bare.extend(blocks.into_iter().skip(1));
            bare
        }
        _ => blocks,
    }
}
