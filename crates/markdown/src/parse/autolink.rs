//! Finds what GitHub's Markdown sees in plain text: bare addresses and footnote marks.

use std::mem;
use std::ops::Range;

use crate::tree::{Kind, Node, Target};

/// The longest host name that DNS allows, which also bounds every look-ahead here.
const MAX_HOST: usize = 253;

pub fn link_bare_addresses(nodes: &mut Vec<Node>) {
    for mut node in mem::take(nodes) {
        match &node.kind {
            Kind::Text(text) if find(text).is_some() => {
                split(text, nodes);
                continue;
            }
            Kind::Link(_) | Kind::CodeSpan | Kind::Code { .. } => {}
            _ => link_bare_addresses(&mut node.children),
        }
        nodes.push(node);
    }
}

fn split(mut text: &str, out: &mut Vec<Node>) {
    while let Some((range, node)) = find(text) {
        out.extend((range.start > 0).then(|| Node::text(&text[..range.start])));
        out.push(node);
        text = &text[range.end..];
    }
    out.extend((!text.is_empty()).then(|| Node::text(text)));
}

fn find(text: &str) -> Option<(Range<usize>, Node)> {
    let bytes = text.as_bytes();
    bytes.iter().enumerate().find_map(|(at, byte)| match byte {
        b'h' | b'w' if at == 0 || !is_local_part(bytes[at - 1]) => web_address(text, at),
        b'@' => email_address(text, at),
        b'[' => footnote_mark(text, at),
        _ => None,
    })
}

fn web_address(text: &str, start: usize) -> Option<(Range<usize>, Node)> {
    let rest = &text[start..];
    let prefix = ["https://", "http://", "www."]
        .into_iter()
        .find(|p| rest.starts_with(p))?;
    rest[prefix.len()..]
        .chars()
        .next()
        .filter(|first| first.is_alphanumeric())?;
    // Chinese text puts no space after an address, so its punctuation ends one too.
    let ends = |c: char| c.is_whitespace() || "<>\"`，。、；：！？（）【】「」《》“”‘’".contains(c);
    let address = without_trailing_punctuation(rest.split(ends).next()?);
    let scheme = if prefix == "www." { "http://" } else { "" };
    Some((start..start + address.len(), link(scheme, address)))
}

fn without_trailing_punctuation(mut address: &str) -> &str {
    let surplus = |open, close| {
        address
            .matches(close)
            .count()
            .saturating_sub(address.matches(open).count())
    };
    let (mut round, mut square) = (surplus('(', ')'), surplus('[', ']'));
    loop {
        match address.as_bytes().last() {
            Some(b')') if round > 0 => round -= 1,
            Some(b']') if square > 0 => square -= 1,
            Some(last) if b"?!.,:;*_~'".contains(last) => {}
            _ => return address,
        }
        address = &address[..address.len() - 1];
    }
}

fn email_address(text: &str, at: usize) -> Option<(Range<usize>, Node)> {
    let name = text[..at]
        .bytes()
        .rev()
        .take_while(|&byte| is_local_part(byte))
        .count();
    let in_host = |byte: &u8| byte.is_ascii_alphanumeric() || b".-".contains(byte);
    let length = text[at + 1..]
        .bytes()
        .take(MAX_HOST)
        .take_while(in_host)
        .count();
    let host = text[at + 1..][..length].trim_end_matches('.');
    // `react@18.2` is a version and `git@host.example:repo` is a remote.
    let (_, ending) = host.rsplit_once('.')?;
    let range = at - name..at + 1 + host.len();
    let after = text[range.end..].strip_prefix(':');
    let is_remote = after.is_some_and(|path| path.starts_with(char::is_alphanumeric));
    (name > 0 && !is_remote && ending.bytes().all(|byte| byte.is_ascii_alphabetic()))
        .then(|| (range.clone(), link("mailto:", &text[range])))
}

/// Only numbers count: `[^abc]` is as likely to be part of a regular expression.
fn footnote_mark(text: &str, start: usize) -> Option<(Range<usize>, Node)> {
    let rest = text[start..].strip_prefix("[^")?;
    let (number, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    (!number.is_empty() && after.starts_with(']')).then(|| {
        let end = text.len() - after.len() + 1;
        (
            start..end,
            Node::leaf(Kind::FootnoteMark(number.to_owned())),
        )
    })
}

fn is_local_part(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"._+-".contains(&byte)
}

fn link(scheme: &str, written: &str) -> Node {
    let target = Target {
        address: format!("{scheme}{written}"),
        title: String::new(),
    };
    Node::new(Kind::Link(target), vec![Node::text(written)])
}
