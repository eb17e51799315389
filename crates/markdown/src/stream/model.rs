//! A surface in memory, which also checks what the DOM relies on.

use crate::mirror::Surface;
use crate::tree::{Kind, Node};

#[derive(Default)]
pub struct Model {
    nodes: Vec<Entry>,
    blocks: Vec<usize>,
    /// How many times the surface was touched.
    pub changes: usize,
}

struct Entry {
    kind: Kind,
    parent: Option<usize>,
    children: Vec<usize>,
    completed: bool,
}

impl Model {
    pub fn tree(&self) -> Vec<Node> {
        self.read(&self.blocks)
    }

    fn read(&self, ids: &[usize]) -> Vec<Node> {
        let read_one = |entry: &Entry| {
            let mut kind = entry.kind.clone();
            if let Kind::Code { complete, .. } = &mut kind {
                *complete = entry.completed;
            }
            Node::new(kind, self.read(&entry.children))
        };
        ids.iter().map(|&id| read_one(&self.nodes[id])).collect()
    }

    fn change(&mut self, parent: Option<usize>) -> &mut Vec<usize> {
        self.changes += 1;
        let mut ancestors = std::iter::successors(parent, |&id| self.nodes[id].parent);
        assert!(
            !ancestors.any(|id| self.nodes[id].completed),
            "complete code was changed"
        );
        parent.map_or(&mut self.blocks, |id| &mut self.nodes[id].children)
    }
}

impl Surface for Model {
    type Handle = usize;

    fn add(&mut self, kind: &Kind, parent: Option<&usize>, replacing: Option<&usize>) -> usize {
        let (id, parent) = (self.nodes.len(), parent.copied());
        self.nodes.push(Entry {
            kind: kind.clone(),
            parent,
            children: Vec::new(),
            completed: false,
        });
        let siblings = self.change(parent);
        match replacing {
            Some(old) => *siblings.iter_mut().rfind(|id| *id == old).unwrap() = id,
            None => siblings.push(id),
        }
        id
    }

    fn remove(&mut self, node: &usize) {
        self.change(self.nodes[*node].parent)
            .retain(|id| id != node);
    }

    fn append_text(&mut self, node: &usize, more: &str) {
        self.change(self.nodes[*node].parent);
        let Kind::Text(text) = &mut self.nodes[*node].kind else {
            panic!("not a text node")
        };
        text.push_str(more);
    }

    fn complete(&mut self, code: &usize, _language: &str) {
        self.change(Some(*code));
        self.nodes[*code].completed = true;
    }

    fn clear(&mut self) {
        self.change(None).clear();
    }
}
