//! `browser_get_elements`: merges the controls of a tab's documents into pages of an outline.

use std::{collections::VecDeque, ops::Range, rc::Rc};

use actions::{
    Index, Rebinding,
    outline::{Entry, LISTING_BYTES, Outline, address, json_size},
    parameters::GetElements,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    ActionError, Panel,
    document::{Document, Element},
    frames::{Barrier, Census},
    injection::Request,
    run::Run,
};

/// A listed control, for callers that find their targets by description.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Control {
    pub index: Index,
    pub role: String,
    pub name: String,
    /// The text of its row, else the name of its section.
    pub context: String,
    /// The name of its innermost section.
    pub section: String,
}

/// A document's controls, which it keeps in this order: in view, below, above.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Scan {
    scan: u32,
    counts: [usize; 3],
    /// On a large page, about how many more there are below and above in rows not yet scanned.
    unscanned: Option<[usize; 2]>,
}

/// A stretch of one scan that has yet to be shown.
#[derive(Clone)]
struct Span {
    document: Rc<Document>,
    scan: u32,
    range: Range<usize>,
    kind: SpanKind,
}

#[derive(Clone, Copy)]
enum SpanKind {
    Onward,
    Above,
    /// Stands for the rows that the scan passed over, with their estimate. Its range is empty.
    Unscanned([usize; 2]),
}

/// What is left of a listing. A cursor names one.
#[derive(Clone)]
pub struct Listing {
    top: Rc<Document>,
    query: Option<String>,
    spans: VecDeque<Span>,
}

impl Listing {
    pub fn empty(top: &Rc<Document>, query: Option<&str>) -> Self {
        Self {
            top: top.clone(),
            query: query.map(str::to_owned),
            spans: VecDeque::new(),
        }
    }

    pub async fn of(top: &Rc<Document>, query: Option<&str>) -> Result<Self, ActionError> {
        let mut listing = Self::empty(top, query);
        listing.add(top, top.call(&Request::Scan { query }).await?);
        Ok(listing)
    }

    /// Puts what the document has in view next, and the rest of it last.
    pub fn add(&mut self, document: &Rc<Document>, scan: Scan) {
        let [in_view, below, above] = scan.counts;
        let span = |range, kind| Span {
            document: document.clone(),
            scan: scan.scan,
            range,
            kind,
        };
        let end = in_view + below;
        self.spans.push_front(span(0..in_view, SpanKind::Onward));
        self.spans.extend([
            span(in_view..end, SpanKind::Onward),
            span(end..end + above, SpanKind::Above),
        ]);
        self.spans.extend(
            scan.unscanned
                .map(|estimate| span(0..0, SpanKind::Unscanned(estimate))),
        );
        self.spans
            .retain(|span| !span.range.is_empty() || matches!(span.kind, SpanKind::Unscanned(_)));
    }

    pub fn finish(&self, outline: Outline) -> String {
        let left = self.spans.iter().map(|span| match span.kind {
            SpanKind::Onward => (span.range.len(), 0),
            SpanKind::Above => (0, span.range.len()),
            SpanKind::Unscanned([below, above]) => (below, above),
        });
        let (below, above) = left.fold((0, 0), |sum, next| (sum.0 + next.0, sum.1 + next.1));
        outline.finish(below, above)
    }

    fn advance(&mut self) {
        if self
            .spans
            .front_mut()
            .is_some_and(|span| span.range.next().is_none() || span.range.is_empty())
        {
            self.spans.pop_front();
        }
    }
}

/// An outline being written, with the controls that it has taken.
pub struct Sheet<'a> {
    pub outline: Outline,
    bytes: usize,
    controls: Vec<Control>,
    rebinding: &'a dyn Fn(&Element) -> Rebinding,
}

impl<'a> Sheet<'a> {
    pub fn new(bytes: usize, rebinding: &'a dyn Fn(&Element) -> Rebinding) -> Self {
        Self {
            outline: Outline::new(bytes),
            bytes,
            controls: Vec::new(),
            rebinding,
        }
    }
}

impl<P: Panel> Run<'_, P> {
    pub async fn get_elements(&self, call: GetElements) -> Result<Value, ActionError> {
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
                let listing = Listing::of(&top, call.query.as_deref()).await?;
                (top, listing)
            }
        };
        self.log_read(Some(&top.host));
        let url = address(&top.url);
        let bytes = LISTING_BYTES.saturating_sub(json_size(&url) + json_size(&top.title));
        let mut sheet = Sheet::new(bytes, &|_| Rebinding::Keep);
        self.write(&mut listing, &mut sheet).await?;
        let mut result =
            json!({ "url": url, "title": top.title, "elements": listing.finish(sheet.outline) });
        if !listing.spans.is_empty() {
            result["next_cursor"] =
                format!("e{}", self.memory().listings.keep(Rc::new(listing))).into();
        } else if sheet.controls.is_empty() {
            result["note"] =
                "No control was found. Content drawn on a canvas needs the user's own hands."
                    .into();
        }
        Ok(result)
    }

    pub async fn controls(&self, query: Option<&str>) -> Result<Vec<Control>, ActionError> {
        let mut listing = Listing::of(&self.enter(None).await?, query).await?;
        let mut sheet = Sheet::new(1 << 20, &|_| Rebinding::Keep);
        self.write(&mut listing, &mut sheet).await?;
        Ok(sheet.controls)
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

    /// Moves controls from the listing to the sheet until one of them runs out.
    pub async fn write(
        &self,
        listing: &mut Listing,
        sheet: &mut Sheet<'_>,
    ) -> Result<(), ActionError> {
        let mut census = Census::default();
        while let Some(Span {
            document,
            scan,
            range,
            kind,
        }) = listing.spans.front().cloned()
        {
            if let SpanKind::Unscanned(_) = kind {
                listing.spans.pop_front();
                match document.call(&Request::ScanRest { scan }).await {
                    Ok(rest) => listing.add(&document, rest),
                    Err(_) if document.holder.is_some() => {}
                    Err(error) => return Err(error),
                }
                continue;
            }
            let request = Request::Describe {
                scan,
                from: range.start,
                to: range.end,
                bytes: sheet.bytes,
            };
            let entries: Vec<Option<Entry>> = match document.call(&request).await {
                Ok(entries) => entries,
                Err(_) if document.holder.is_some() => Vec::new(),
                Err(error) => return Err(error),
            };
            if entries.is_empty() {
                listing.spans.pop_front();
            }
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
                        self.write_frame(&element, &entry, origin, listing, sheet, &mut census)
                            .await
                    }
                    None => self
                        .write_control(element, &entry, "", sheet)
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
        sheet: &mut Sheet<'_>,
        census: &mut Census,
    ) -> bool {
        let contents = census.contents(frame, &entry.name, origin).await;
        let remark = contents.barrier.map(|barrier| match barrier {
            Barrier::NoAccess => " (no access; click it to ask the user)",
            Barrier::Sealed => " (cannot be entered)",
        });
        if remark.is_some_and(|remark| !self.write_control(frame.clone(), entry, remark, sheet)) {
            return false;
        }
        listing.advance();
        for document in contents.documents.into_iter().rev() {
            if let Ok(scan) = document
                .call(&Request::Scan {
                    query: listing.query.as_deref(),
                })
                .await
            {
                listing.add(&document, scan);
                let frames = &mut self.memory().frames;
                frames.retain(|known| known.id != document.id);
                frames.push(document);
            }
        }
        true
    }

    fn write_control(
        &self,
        element: Element,
        entry: &Entry,
        remark: &str,
        sheet: &mut Sheet<'_>,
    ) -> bool {
        let document = element.document.clone();
        let rebinding = (sheet.rebinding)(&element);
        let mut memory = self.memory();
        let shown = memory.indices.assign(element, entry, rebinding, |index| {
            let fits = sheet
                .outline
                .control(index, entry, &document.whereabouts(), remark);
            let (role, name, context) = (
                entry.role.clone(),
                entry.name.clone(),
                entry.context().to_owned(),
            );
            sheet.controls.extend(fits.then_some(Control {
                index,
                role,
                name,
                context,
                section: (entry.sections.last()).map_or_else(String::new, |it| it.name.clone()),
            }));
            fits
        });
        if shown {
            memory.gate.provenance.saw_entry(&document.host, entry);
        }
        shown
    }
}
