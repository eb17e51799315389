//! The DOM as a [`Surface`]: one fixed element for each kind of node.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Element, Node, Text};

use super::address::Address;
use super::element::{child, element, text_node, with_text};
use super::scope::Scope;
use super::script::Script;
use super::{Fallible, code, image};
use crate::mirror::Surface;
use crate::tree::{Align, Kind};
use crate::{Host, Word};

/// Chrome walks all the children of an element that changed, to lay out, paint and anchor the
/// scroll. So after this many blocks, the rest go into parts of as many, which it passes over whole.
const BLOCKS_IN_PART: u32 = 20;

pub struct Page {
    container: Element,
    /// What takes the next block: the container, or its last part.
    part: Element,
    scope: Rc<Scope>,
    listens_for_copy: bool,
}

/// A node on the page, and the node inside it that takes its children if that is another.
pub struct Placed {
    outer: Node,
    inner: Option<Node>,
    in_link: bool,
}

impl Placed {
    fn content(&self) -> &Node {
        self.inner.as_ref().unwrap_or(&self.outer)
    }
}

impl Page {
    pub fn new(container: Element, host: Rc<dyn Host>) -> Self {
        let _ = container.class_list().add_1("markdown");
        Self {
            part: container.clone(),
            container,
            scope: Scope::new(host),
            listens_for_copy: false,
        }
    }

    /// Tells the scripts that more changes are coming, which theirs can share a frame with.
    pub fn set_streaming(&self, streaming: bool) {
        let _ = self
            .container
            .toggle_attribute_with_force("data-streaming", streaming);
    }

    fn part_with_room(&mut self) -> Fallible<&Node> {
        if self.part.child_element_count() >= BLOCKS_IN_PART {
            self.part = child(&self.container, "div", &[("class", "md-part")])?;
        }
        Ok(&self.part)
    }

    fn create(&mut self, kind: &Kind, in_link: bool) -> Fallible<Placed> {
        let host = &self.scope.host;
        let bare = |tag| element(tag, &[]);
        let mut inner = None;
        let outer = match kind {
            Kind::Text(text) => {
                return Ok(Placed {
                    outer: text_node(text)?,
                    inner,
                    in_link,
                });
            }
            Kind::Paragraph => bare("p")?,
            Kind::Heading(level) => bare(heading(*level))?,
            Kind::Quote => bare("blockquote")?,
            Kind::Rule => bare("hr")?,
            Kind::List(None) => bare("ul")?,
            Kind::List(Some(1)) => bare("ol")?,
            Kind::List(Some(first)) => element("ol", &[("start", &first.to_string())])?,
            Kind::Item => bare("li")?,
            Kind::Footnote(label) => {
                let note = element("div", &[("class", "md-footnote")])?;
                with_text(child(&note, "span", &[])?, &format!("[{label}]"));
                inner = Some(child(&note, "div", &[])?.into());
                note
            }
            Kind::Code { language, .. } => {
                if !std::mem::replace(&mut self.listens_for_copy, true) {
                    code::listen_for_copy(&self.scope, &self.container)?;
                }
                let (block, lines) = code::block(&**host, language)?;
                inner = Some(lines.into());
                block
            }
            Kind::Lines => bare("span")?,
            Kind::Table => {
                let label = host.word(Word::Table);
                let scroller = element(
                    "div",
                    &[
                        ("class", "md-table"),
                        ("role", "group"),
                        ("aria-label", &label),
                        ("tabindex", "0"),
                    ],
                )?;
                inner = Some(child(&scroller, "table", &[])?.into());
                scroller
            }
            Kind::TableHead => bare("thead")?,
            Kind::TableBody => bare("tbody")?,
            Kind::Row => bare("tr")?,
            Kind::Cell {
                header,
                wordy,
                align,
            } => cell(*header, *wordy, *align)?,
            Kind::Break => bare("br")?,
            Kind::Emphasis => bare("em")?,
            Kind::Strong => bare("strong")?,
            Kind::Strikethrough => bare("del")?,
            Kind::CodeSpan => bare("code")?,
            Kind::Link(target) => match Address::resolve(&target.address, &host.station_origin()) {
                Some(address) => address.anchor(target)?,
                None => bare("span")?,
            },
            Kind::Image { target, alt } => image::image(&self.scope, target, alt, in_link)?,
            Kind::Maths { tex, display } => {
                let class = if *display {
                    "md-maths md-display"
                } else {
                    "md-maths"
                };
                let formula = with_text(element("span", &[("class", class)])?, tex);
                Script::Maths.start(&self.scope, &formula, tex, |_| {});
                formula
            }
            Kind::Task { done } => {
                let label = host.word(if *done {
                    Word::TaskDone
                } else {
                    Word::TaskOpen
                });
                let checkbox = element(
                    "input",
                    &[
                        ("type", "checkbox"),
                        ("disabled", ""),
                        ("aria-label", &label),
                    ],
                )?;
                checkbox.toggle_attribute_with_force("checked", *done)?;
                checkbox
            }
            Kind::FootnoteMark(label) => with_text(bare("sup")?, &format!("[{label}]")),
        };
        let in_link = in_link || matches!(kind, Kind::Link(_));
        Ok(Placed {
            outer: outer.into(),
            inner,
            in_link,
        })
    }
}

impl Surface for Page {
    /// `None` for a node that the browser would not make.
    type Handle = Option<Placed>;

    fn add(
        &mut self,
        kind: &Kind,
        parent: Option<&Option<Placed>>,
        replacing: Option<&Option<Placed>>,
    ) -> Option<Placed> {
        let parent = match parent {
            Some(parent) => Some(parent.as_ref()?),
            None => None,
        };
        let new = self
            .create(kind, parent.is_some_and(|parent| parent.in_link))
            .ok()?;
        if let (Kind::Task { .. }, Some(item)) = (kind, parent) {
            // `li:has(> input)` would be checked again on every change to the answer.
            (item.content().unchecked_ref::<Element>()).set_class_name("md-task");
        }
        match (replacing, parent) {
            (Some(Some(Placed { outer: old, .. })), _) => {
                old.parent_node()?.replace_child(&new.outer, old)
            }
            (_, Some(parent)) => parent.content().append_child(&new.outer),
            (_, None) => self.part_with_room().ok()?.append_child(&new.outer),
        }
        .ok()?;
        Some(new)
    }

    fn remove(&mut self, node: &Option<Placed>) {
        if let Some(Placed { outer, .. }) = node {
            outer.parent_node().map(|parent| parent.remove_child(outer));
        }
    }

    fn append_text(&mut self, node: &Option<Placed>, more: &str) {
        if let Some(node) = node {
            // Unlike setting the text, this keeps the user's selection.
            let _ = node.outer.unchecked_ref::<Text>().append_data(more);
        }
    }

    fn complete(&mut self, code: &Option<Placed>, language: &str) {
        if let Some(code) = code {
            let (block, lines) = (code.outer.unchecked_ref(), code.content().unchecked_ref());
            code::complete(&self.scope, block, lines, language);
        }
    }

    fn clear(&mut self) {
        self.container.set_text_content(None);
        self.part = self.container.clone();
        self.scope = Scope::new(self.scope.host.clone());
        self.listens_for_copy = false;
    }
}

fn heading(level: u8) -> &'static str {
    match level {
        1 => "h1",
        2 => "h2",
        3 => "h3",
        4 => "h4",
        5 => "h5",
        _ => "h6",
    }
}

fn cell(header: bool, wordy: bool, align: Option<Align>) -> Fallible<Element> {
    let cell = element(if header { "th" } else { "td" }, &[])?;
    match align {
        Some(Align::Center) => cell.set_class_name("md-center"),
        Some(Align::Right) => cell.set_class_name("md-right"),
        Some(Align::Left) | None => {}
    }
    if wordy {
        cell.class_list().add_1("md-wordy")?;
    }
    Ok(cell)
}
