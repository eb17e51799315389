//! A tab's visible text as Markdown, with the site that each stretch came from.

use std::{collections::VecDeque, fmt::Write, rc::Rc};

use actions::{
    Host,
    outline::quoted,
    reading::{Block, Content, separate},
    sheet::Table,
};
use page_protocol::Request;

use crate::{
    document::{Document, Element},
    error::ActionError,
    frames::{Barrier, FrameFinder},
};

/// A tab's text at one moment, so that a cursor neither skips nor repeats while the page changes.
pub struct PageText {
    pub top: Rc<Document>,
    pub markdown: String,
    /// Where each stretch of the text starts, and the site that it came from.
    sources: Vec<(usize, Host)>,
    pub links: Vec<String>,
    pub tables: Vec<Table>,
}

impl PageText {
    pub async fn of(top: &Rc<Document>) -> Result<Self, ActionError> {
        let mut reading = Self {
            top: top.clone(),
            markdown: String::new(),
            sources: Vec::new(),
            links: Vec::new(),
            tables: Vec::new(),
        };
        let mut finder = FrameFinder::default();
        let mut open: Vec<(Rc<Document>, VecDeque<Block>)> =
            vec![(top.clone(), top.call(&Request::Read).await?)];
        while let Some((document, blocks)) = open.last_mut() {
            let (document, Some(block)) = (document.clone(), blocks.pop_front()) else {
                open.pop();
                continue;
            };
            reading.add(&document.host, &block);
            if let Content::Frame { id, name, origin } = &block.content {
                let contents = finder
                    .contents(&Element { document, id: *id }, name, origin)
                    .await;
                if let Some(barrier) = contents.barrier {
                    reading.add_barrier(name, origin, &barrier);
                }
                for inner in contents.documents.into_iter().rev() {
                    let blocks = inner.call(&Request::Read).await.unwrap_or_default();
                    open.push((inner, blocks));
                }
            }
        }
        reading.markdown.truncate(reading.markdown.trim_end().len());
        Ok(reading)
    }

    fn add(&mut self, host: &Host, block: &Block) {
        if self.sources.last().is_none_or(|(_, last)| last != host) {
            self.sources.push((self.markdown.len(), host.clone()));
        }
        block.write(&mut self.markdown);
        self.tables.extend(Table::of(block, host));
        self.links
            .extend(block.links().into_iter().map(str::to_owned));
    }

    fn add_barrier(&mut self, name: &str, origin: &str, barrier: &Barrier) {
        let why = match barrier {
            Barrier::NoAccess => "no access; list the elements and click the frame to ask the user",
            Barrier::Sealed => "cannot be entered",
        };
        separate(&mut self.markdown);
        _ = writeln!(self.markdown, "(frame {} {origin}: {why})", quoted(name));
    }

    /// The pieces of a stretch of the text, each with its site.
    pub fn by_source(&self, start: usize, end: usize) -> impl Iterator<Item = (&Host, &str)> {
        let ends = self
            .sources
            .iter()
            .skip(1)
            .map(|(next, _)| *next)
            .chain([end]);
        self.sources
            .iter()
            .zip(ends)
            .filter_map(move |((from, host), to)| {
                Some((host, self.markdown.get(start.max(*from)..end.min(to))?))
            })
    }

    /// The text with the destinations of its links taken out, as a person sees it.
    pub fn without_links(&self) -> String {
        let mut pieces = self.markdown.split("](");
        let first = pieces.next().unwrap_or_default();
        let after_links = pieces.map(|piece| piece.split_once(')').map_or(piece, |(_, rest)| rest));
        [first].into_iter().chain(after_links).collect()
    }
}
