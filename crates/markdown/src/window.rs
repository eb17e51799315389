//! The part of an answer that is parsed again when more of it arrives.
//!
//! The window is the text so far with the lines of settled blocks cut out. Of a long list, table,
//! quote or code block it keeps the first child, whose lines carry the opening markers, and the
//! last two, which later text can still change. A cut is made only if what remains parses to the
//! same tree less those blocks, so no rule of Markdown is restated here.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::mend::without_undecided_line;
use crate::parse::{Definitions, Ending, Label, Parsed, Reference, line_start, parse_part};
use crate::tree::{Node, Target};

const UNSETTLED_CHILDREN: usize = 2;

/// Children that can no longer change. Their parent is `depth` steps down the last children.
pub struct Settled {
    pub depth: usize,
    pub children: Range<usize>,
}

#[derive(Default)]
pub struct Window {
    text: String,
    definitions: Definitions,
    /// What each label stood for in the blocks that were cut.
    assumed: BTreeMap<Label, Vec<Option<Target>>>,
}

impl Window {
    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn parse(&self, ending: Ending) -> Parsed {
        self.parse_text(&self.text, ending)
    }

    fn parse_text(&self, text: &str, ending: Ending) -> Parsed {
        let decided = if ending == Ending::Open {
            without_undecided_line(text)
        } else {
            text
        };
        parse_part(decided, &self.definitions, ending)
    }

    /// Makes every cut that saves at least `worth` bytes. `parsed` is the window's open parse.
    pub fn shrink(&mut self, mut parsed: Parsed, worth: usize) -> Vec<Settled> {
        let mut cuts = Vec::new();
        for depth in 0.. {
            let Some(siblings) = last_children(&mut parsed.blocks, depth) else {
                break;
            };
            let Some((children, bytes)) = self.candidate(siblings, depth) else {
                continue;
            };
            if bytes.is_empty() || bytes.len() < worth {
                continue;
            }
            let removed: Vec<Node> = siblings.drain(children.clone()).collect();
            let shorter = [&self.text[..bytes.start], &self.text[bytes.end..]].concat();
            for definition in parsed.defined.extract_if(.., |found| found.at < bytes.end) {
                self.definitions.add(definition);
            }
            let remaining = self.parse_text(&shorter, Ending::Open);
            if remaining.blocks == parsed.blocks {
                self.assume(
                    parsed
                        .used
                        .into_iter()
                        .filter(|used| bytes.contains(&used.at)),
                );
                (self.text, parsed) = (shorter, remaining);
                cuts.push(Settled { depth, children });
            } else if let Some(siblings) = last_children(&mut parsed.blocks, depth) {
                siblings.splice(children.start..children.start, removed);
            }
        }
        cuts
    }

    /// The settled ones among `siblings`, and the lines that they take.
    fn candidate(&self, siblings: &[Node], depth: usize) -> Option<(Range<usize>, Range<usize>)> {
        let end = siblings.len().checked_sub(UNSETTLED_CHILDREN)?;
        let line_of = |index: usize| line_start(&self.text, siblings[index].start);
        if depth == 0 {
            return (end > 0).then(|| (0..end, 0..line_of(end)));
        }
        let first = (1..end).find(|&index| !siblings[index].kind.is_inline())?;
        Some((first..end, line_of(first)..line_of(end)))
    }

    /// Cuts everything, given the references of the final parse.
    pub fn clear(&mut self, defined: Vec<Reference>, used: Vec<Reference>) {
        defined
            .into_iter()
            .for_each(|definition| self.definitions.add(definition));
        self.assume(used.into_iter());
        self.text = String::new();
    }

    fn assume(&mut self, used: impl Iterator<Item = Reference>) {
        for Reference { label, target, .. } in used {
            let targets = self.assumed.entry(label).or_default();
            if !targets.contains(&target) {
                targets.push(target);
            }
        }
    }

    /// If a link was cut before its definition arrived, a fresh window that knows them all.
    pub fn for_second_pass(self) -> Option<Self> {
        let Self {
            definitions,
            assumed,
            ..
        } = self;
        let stale = assumed.iter().any(|(label, targets)| {
            targets
                .iter()
                .any(|target| target.as_ref() != definitions.get(label))
        });
        stale.then(|| Self {
            definitions,
            ..Self::default()
        })
    }
}

fn last_children(blocks: &mut Vec<Node>, depth: usize) -> Option<&mut Vec<Node>> {
    (0..depth).try_fold(blocks, |siblings, _| {
        Some(&mut siblings.last_mut()?.children)
    })
}
