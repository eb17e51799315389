//! `browser_get_elements`: writes a listing's controls into pages of an outline.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use actions::{
    Index, Output, Rebinding,
    outline::{Entry, LISTING_BYTES, Lines, Outline, address, json_size},
    output::PageOutline,
    parameters::GetElements,
};
use session::Control;

use crate::{
    document::{Document, Element},
    error::ActionError,
    executor::Executor,
    frames::{Barrier, FrameFinder},
    listing::{Batch, Listing, Scope},
};

const NO_MATCH: &str = "Nothing on the page matches the query; try one word of it, or call again without a query. A long list may draw more rows after browser_scroll.";
const NO_CONTROLS: &str = "The page has no controls now; read it with browser_read_page, or call browser_wait if it is still loading.";

/// An outline being written, with the controls that it has taken.
pub struct Draft<'a> {
    pub outline: Outline,
    /// `None` unless they are wanted as data.
    controls: Option<Vec<Control>>,
    has_controls: bool,
    /// A frame that has appeared is listed whole, and reports its own changes too. These keep
    /// its controls, and its lines of text by the scan that gave them, from being written twice.
    framed: HashSet<Element>,
    framed_text: HashMap<(String, String), u32>,
    rebinding: &'a dyn Fn(&Element) -> Rebinding,
}

impl<'a> Draft<'a> {
    pub fn new(bytes: usize, rebinding: &'a dyn Fn(&Element) -> Rebinding) -> Self {
        Self {
            outline: Outline::new(bytes),
            controls: None,
            has_controls: false,
            framed: HashSet::new(),
            framed_text: HashMap::new(),
            rebinding,
        }
    }
}

pub fn control_of(index: Index, entry: &Entry, document: &Document) -> Control {
    let has = |state: &str| entry.states.iter().any(|it| it == state);
    let is_toggle = ["checkbox", "radio", "switch"].map(|it| entry.role.ends_with(it));
    let has_state = is_toggle.contains(&true) || has("checked") || has("unchecked");
    Control {
        index,
        role: entry.role.clone(),
        name: entry.name.clone(),
        context: entry.context(),
        section: (entry.sections.last()).map_or_else(String::new, |it| it.name.clone()),
        is_nested: entry.sections.len() > 1,
        former: entry.former.clone().unwrap_or_default(),
        host: Some(document.host.clone()),
        checked: (has_state && !has("mixed")).then(|| has("checked")),
    }
}

fn searching(query: Option<&str>) -> Scope {
    let query = query.filter(|query| !query.trim().is_empty());
    Scope::Controls {
        query: query.map(str::to_owned),
    }
}

impl Executor<'_> {
    pub async fn get_elements(&self, call: GetElements) -> Result<Output, ActionError> {
        self.outline(call).await.map(Output::Outline)
    }

    pub async fn outline(&self, call: GetElements) -> Result<PageOutline, ActionError> {
        let (top, mut listing) = match call.cursor {
            Some(cursor) => {
                let number = cursor
                    .trim()
                    .strip_prefix('e')
                    .and_then(|number| number.parse().ok());
                let listing = number.and_then(|number| self.memory().listings.get(number));
                let listing = listing.ok_or(ActionError::UnknownCursor)?;
                (
                    self.reenter(&listing.top, call.tab_id).await?,
                    Listing::clone(&listing),
                )
            }
            None => {
                let top = self.enter(call.tab_id).await?;
                let listing = Listing::of(&top, searching(call.query.as_deref())).await?;
                (top, listing)
            }
        };
        let url = address(&top.url);
        let bytes = LISTING_BYTES.saturating_sub(json_size(&url) + json_size(&top.title));
        let mut draft = Draft::new(bytes, &|_| Rebinding::Keep);
        self.write(&mut listing, &mut draft).await?;
        let is_bare = !draft.has_controls && listing.is_empty() && listing.behind == 0;
        let note = match listing.scope {
            Scope::Controls { query: Some(_) } => NO_MATCH,
            _ => NO_CONTROLS,
        };
        let (elements, next_cursor) = self.conclude(listing, draft);
        Ok(PageOutline {
            url,
            title: top.title.clone(),
            elements: Some(elements),
            next_cursor,
            note: is_bare.then(|| note.into()),
            ..PageOutline::default()
        })
    }

    /// The draft's lines, and a cursor if the listing has more.
    pub fn conclude(&self, mut listing: Listing, draft: Draft<'_>) -> (Lines, Option<String>) {
        let lines = listing.finish(draft.outline);
        let cursor = (!listing.is_empty())
            .then(|| format!("e{}", self.memory().listings.keep(Rc::new(listing))));
        (lines, cursor)
    }

    pub async fn controls(
        &self,
        tab: Option<actions::TabId>,
        query: Option<&str>,
    ) -> Result<Vec<Control>, ActionError> {
        let mut listing = Listing::of(&self.enter(tab).await?, searching(query)).await?;
        let mut draft = Draft::new(1 << 20, &|_| Rebinding::Keep);
        draft.controls = Some(Vec::new());
        self.write(&mut listing, &mut draft).await?;
        Ok(draft.controls.unwrap_or_default())
    }

    /// The top document again, provided that it is the one that a cursor was made for.
    pub async fn reenter(
        &self,
        known: &Document,
        tab: Option<actions::TabId>,
    ) -> Result<Rc<Document>, ActionError> {
        let top = self.enter(tab.or(Some(known.tab))).await?;
        if top.id == known.id {
            Ok(top)
        } else {
            Err(ActionError::UnknownCursor)
        }
    }

    /// Moves controls from the listing to the draft until one of them runs out.
    pub async fn write(
        &self,
        listing: &mut Listing,
        draft: &mut Draft<'_>,
    ) -> Result<(), ActionError> {
        let mut finder = FrameFinder::default();
        let former = draft.controls.is_some();
        while let Some(Batch { document, entries }) =
            listing.peek(draft.outline.room(), former).await?
        {
            // The page ends a batch at a frame, so what the frame holds comes right after it.
            for entry in entries {
                let Some(entry) = entry else {
                    listing.advance();
                    continue;
                };
                let element = Element {
                    document: document.clone(),
                    id: entry.id,
                };
                let fits = match &entry.frame {
                    Some(origin) => {
                        self.write_frame(&element, &entry, origin, listing, draft, &mut finder)
                            .await
                    }
                    None if entry.prose => self
                        .write_prose(&document, &entry, draft)
                        .then(|| listing.advance())
                        .is_some(),
                    None => self
                        .write_control(element, &entry, "", draft)
                        .then(|| listing.advance())
                        .is_some(),
                };
                if !fits {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    async fn write_frame(
        &self,
        frame: &Element,
        entry: &Entry,
        origin: &str,
        listing: &mut Listing,
        draft: &mut Draft<'_>,
        finder: &mut FrameFinder,
    ) -> bool {
        let contents = finder.contents(frame, &entry.name, origin).await;
        let remark = contents.barrier.map(|barrier| match barrier {
            Barrier::NoAccess => " (no access; click it to ask the user)",
            Barrier::Sealed => " (cannot be entered)",
        });
        if remark.is_some_and(|remark| !self.write_control(frame.clone(), entry, remark, draft)) {
            return false;
        }
        listing.advance();
        for document in contents.documents.into_iter().rev() {
            let request = listing.scope.request(draft.outline.room());
            if let Ok(scan) = document.call(&request).await {
                listing.add(&document, scan);
                self.memory().note_frame(document);
            }
        }
        true
    }

    fn write_prose(&self, document: &Document, entry: &Entry, draft: &mut Draft<'_>) -> bool {
        let line = (document.id.clone(), entry.name.clone());
        if document.holder.is_some()
            && draft
                .framed_text
                .get(&line)
                .is_some_and(|scan| *scan != entry.id)
        {
            return true;
        }
        let fits = draft.outline.prose(entry, &document.location());
        if fits {
            self.saw(&document.host, &entry.name);
            draft.framed_text.insert(line, entry.id);
        }
        fits
    }

    fn write_control(
        &self,
        element: Element,
        entry: &Entry,
        remark: &str,
        draft: &mut Draft<'_>,
    ) -> bool {
        if element.document.holder.is_some() && !draft.framed.insert(element.clone()) {
            return true;
        }
        let document = element.document.clone();
        let rebinding = (draft.rebinding)(&element);
        let mut memory = self.memory();
        let shown = memory.indices.assign(element, entry, rebinding, |index| {
            let fits = draft
                .outline
                .control(index, entry, &document.location(), remark);
            if let Some(controls) = draft.controls.as_mut().filter(|_| fits) {
                controls.push(control_of(index, entry, &document));
            }
            fits
        });
        if shown {
            draft.has_controls = true;
            self.call.provenance().saw_entry(&document.host, entry);
        }
        shown
    }
}
