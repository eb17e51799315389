//! Markdown to the typed tree.

mod autolink;
mod builder;
mod cjk;
mod maths;
mod references;

use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag};

use crate::tree::Node;
use builder::Builder;
use cjk::Padded;
use references::target_of;
pub(crate) use references::{Definitions, Label, Reference};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_FOOTNOTES);

/// Whether more text may follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Open,
    Final,
}

pub(crate) struct Parsed {
    pub blocks: Vec<Node>,
    /// The link definitions in the text.
    pub defined: Vec<Reference>,
    /// Each label that was looked up, with what it stood for.
    pub used: Vec<Reference>,
}

/// Parses a whole answer at once.
pub fn parse(markdown: &str) -> Vec<Node> {
    parse_part(markdown, &Definitions::default(), Ending::Final).blocks
}

/// Parses part of an answer, given the link definitions from the rest of it.
pub(crate) fn parse_part(source: &str, earlier: &Definitions, ending: Ending) -> Parsed {
    let masked = maths::mask(source, ending);
    let padded = Padded::new(&masked);
    let mut missing = Vec::new();
    let look_up = |link: BrokenLink<'_>| {
        let label = Label::new(&padded.strip(&link.reference));
        if earlier.get(&label).is_some() {
            // The loop below fills in the target.
            return Some(("".into(), "".into()));
        }
        missing.push(Reference {
            label,
            target: None,
            at: padded.offset(link.span.start),
        });
        None
    };
    let mut events = Parser::new_with_broken_link_callback(&padded.text, OPTIONS, Some(look_up))
        .into_offset_iter();
    let defined = events
        .reference_definitions()
        .iter()
        .map(|(label, definition)| Reference {
            label: Label::new(&padded.strip(label)),
            target: Some(target_of(
                &padded.strip(&definition.dest),
                &padded.strip(definition.title.as_deref().unwrap_or_default()),
            )),
            at: padded.offset(definition.span.start),
        });
    let defined = defined.collect();

    let mut used = Vec::new();
    let mut builder = Builder::new(&source[..masked.len()], ending);
    for (mut event, mut range) in events.by_ref() {
        padded.restore(&mut event, &mut range);
        if let Event::Start(
            Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            }
            | Tag::Image {
                link_type,
                dest_url,
                title,
                id,
            },
        ) = &mut event
            && !is_spelled_out(*link_type)
        {
            let label = Label::new(id);
            // The first definition wins, even over one in this part.
            let first = earlier.get(&label).cloned();
            let target = first.unwrap_or_else(|| target_of(dest_url, title));
            *dest_url = target.address.clone().into();
            *title = target.title.clone().into();
            used.push(Reference {
                label,
                target: Some(target),
                at: range.start,
            });
        }
        builder.take(event, range);
    }
    drop(events);
    used.append(&mut missing);
    Parsed {
        blocks: builder.finish(),
        defined,
        used,
    }
}

/// Whether a link carries its own address, rather than a definition's label.
fn is_spelled_out(link: LinkType) -> bool {
    matches!(
        link,
        LinkType::Inline | LinkType::Autolink | LinkType::Email
    )
}

/// Where the line that holds `offset` begins.
pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    let before = &text.as_bytes()[..offset.min(text.len())];
    before
        .iter()
        .rposition(|&byte| byte == b'\n')
        .map_or(0, |newline| newline + 1)
}
