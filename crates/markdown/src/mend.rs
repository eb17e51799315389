//! Makes half-written Markdown look like what it is about to be. None of this outlasts the stream.

use crate::parse::line_start;
use crate::tree::{Kind, Node};

/// `text` without a last line that is only markers so far: a lone `-` would turn the paragraph
/// above it into a heading for one frame.
pub fn without_undecided_line(text: &str) -> &str {
    let start = line_start(text, text.len());
    let is_marker = |byte: u8| byte.is_ascii_digit() || b" \t\r-=+*_#>|:.)`~$\\[".contains(&byte);
    if text[start..].bytes().all(is_marker) {
        &text[..start]
    } else {
        text
    }
}

/// Closes what is open on the last line, and hides a table's header until it is one.
pub fn close_open_markup(nodes: &mut Vec<Node>) {
    let Some(last) = nodes.last_mut() else { return };
    match last.kind {
        Kind::Code { .. } => {}
        Kind::Row => {
            // A row is padded with empty cells after the one that is being written.
            if let Some(cell) = last
                .children
                .iter_mut()
                .rfind(|cell| !cell.children.is_empty())
            {
                close_open_markup(&mut cell.children);
            }
        }
        _ if last.kind.is_inline() => close_last_line(nodes),
        _ => close_open_markup(&mut last.children),
    }
}

fn close_last_line(nodes: &mut Vec<Node>) {
    let line = nodes
        .iter()
        .rposition(|node| node.kind == Kind::Break)
        .map_or(0, |at| at + 1);
    if matches!(nodes.get(line), Some(Node { kind: Kind::Text(text), .. }) if text.starts_with('|'))
    {
        nodes.truncate(line.saturating_sub(1));
        return;
    }
    hide_unfinished_address(nodes, line);
    for (marker, kind) in [
        ("`", Kind::CodeSpan),
        ("**", Kind::Strong),
        ("~~", Kind::Strikethrough),
        ("*", Kind::Emphasis),
    ] {
        close(nodes, line, marker, kind);
    }
}

/// Leaves `label` of `[label](https://exa`.
fn hide_unfinished_address(nodes: &mut Vec<Node>, line: usize) {
    for index in (line..nodes.len()).rev() {
        let Kind::Text(text) = &mut nodes[index].kind else {
            continue;
        };
        match text.rfind("](") {
            Some(end) if !text[end..].contains(')') => {
                text.truncate(end);
                if let Some(start) = text.rfind('[') {
                    let from = start - usize::from(text[..start].ends_with('!'));
                    text.replace_range(from..=start, "");
                }
                nodes.truncate(index + 1);
                return;
            }
            _ if text.contains([')', ' ']) => return,
            _ => {}
        }
    }
}

/// Wraps all that follows the last unpaired `marker` in a node of `kind`.
fn close(nodes: &mut Vec<Node>, line: usize, marker: &str, kind: Kind) {
    for index in (line..nodes.len()).rev() {
        let Kind::Text(text) = &mut nodes[index].kind else {
            continue;
        };
        let opens = |&at: &usize| {
            !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
                && !text[at + marker.len()..].starts_with(char::is_whitespace)
        };
        let Some(at) = text.rmatch_indices(marker).map(|(at, _)| at).find(opens) else {
            continue;
        };
        // The closing marker may be half there.
        let inside = text[at + marker.len()..].trim_end_matches(&marker[..1]);
        let mut children = Vec::from_iter((!inside.is_empty()).then(|| Node::text(inside)));
        text.truncate(at);
        children.extend(nodes.drain(index + 1..));
        if kind == Kind::Strong {
            close(&mut children, 0, "*", Kind::Emphasis);
        }
        match children.as_mut_slice() {
            [] => {}
            // `**bold*` parses as a star before emphasis.
            [only] if kind == Kind::Emphasis && only.kind == kind => {
                nodes.push(Node::new(Kind::Strong, std::mem::take(&mut only.children)));
            }
            _ => nodes.push(Node::new(kind, children)),
        }
        return;
    }
}
