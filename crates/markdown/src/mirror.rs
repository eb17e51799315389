//! Remembers what is shown of the unsettled blocks, and changes only what differs.

use crate::tree::{Kind, Node};
use crate::window::Settled;

/// Where nodes are shown: the DOM, or a test's model of it.
pub trait Surface {
    type Handle;

    /// Shows a node without children: in place of `replacing`, or else last in `parent`, which
    /// is the surface itself if `None`.
    fn add(
        &mut self,
        kind: &Kind,
        parent: Option<&Self::Handle>,
        replacing: Option<&Self::Handle>,
    ) -> Self::Handle;

    fn remove(&mut self, node: &Self::Handle);

    fn append_text(&mut self, node: &Self::Handle, more: &str);

    /// Says, once, that a fenced block has all its lines.
    fn complete(&mut self, code: &Self::Handle, language: &str);

    fn clear(&mut self);
}

struct Shown<H> {
    kind: Kind,
    handle: H,
    children: Vec<Shown<H>>,
}

pub struct Mirror<H>(Vec<Shown<H>>);

impl<H> Mirror<H> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn blocks(&self) -> usize {
        self.0.len()
    }

    pub fn show(&mut self, blocks: &[Node], surface: &mut impl Surface<Handle = H>) {
        patch(&mut self.0, blocks, None, surface);
    }

    /// Leaves settled nodes on the surface for good.
    pub fn forget(&mut self, Settled { depth, children }: Settled) {
        let siblings = (0..depth).try_fold(&mut self.0, |siblings, _| {
            Some(&mut siblings.last_mut()?.children)
        });
        if let Some(siblings) = siblings.filter(|siblings| children.end <= siblings.len()) {
            siblings.drain(children);
        }
    }
}

fn patch<S: Surface>(
    shown: &mut Vec<Shown<S::Handle>>,
    nodes: &[Node],
    parent: Option<&S::Handle>,
    surface: &mut S,
) {
    for surplus in shown.drain(nodes.len().min(shown.len())..) {
        surface.remove(&surplus.handle);
    }
    for (index, node) in nodes.iter().enumerate() {
        let was_complete = match shown.get_mut(index) {
            Some(old) if grows_into(&old.kind, &node.kind) => grow(old, &node.kind, surface),
            old => {
                let handle = surface.add(&node.kind, parent, old.as_ref().map(|old| &old.handle));
                let new = Shown {
                    kind: node.kind.clone(),
                    handle,
                    children: Vec::new(),
                };
                match old {
                    Some(old) => *old = new,
                    None => shown.push(new),
                }
                false
            }
        };
        let Shown {
            handle, children, ..
        } = &mut shown[index];
        patch(children, &node.children, Some(handle), surface);
        if let (
            Kind::Code {
                language,
                complete: true,
            },
            false,
        ) = (&node.kind, was_complete)
        {
            surface.complete(handle, language);
        }
    }
}

fn grows_into(old: &Kind, new: &Kind) -> bool {
    match (old, new) {
        (Kind::Text(old), Kind::Text(new)) => new.starts_with(old),
        (
            Kind::Code {
                language: old,
                complete: false,
            },
            Kind::Code { language: new, .. },
        ) => old == new,
        _ => old == new,
    }
}

/// Returns whether the node was already a complete code block.
fn grow<S: Surface>(old: &mut Shown<S::Handle>, new: &Kind, surface: &mut S) -> bool {
    match (&mut old.kind, new) {
        (Kind::Text(text), Kind::Text(longer)) if longer.len() > text.len() => {
            let more = &longer[text.len()..];
            surface.append_text(&old.handle, more);
            text.push_str(more);
            false
        }
        (Kind::Code { complete, .. }, Kind::Code { complete: now, .. }) => {
            std::mem::replace(complete, *now)
        }
        _ => false,
    }
}
