//! The controls of a tab's documents, in the order in which they are shown.

use std::{collections::VecDeque, ops::Range, rc::Rc};

use actions::outline::{Entry, LOOK_BYTES, Lines, Outline};
use page_protocol::{Request, Scan};

use crate::{document::Document, error::ActionError};

/// What a listing asks of each document.
#[derive(Clone)]
pub enum Scope {
    Controls {
        query: Option<String>,
    },
    /// The controls among the text.
    Look,
}

impl Scope {
    pub fn request(&self, bytes: usize) -> Request<'_> {
        match self {
            Self::Controls { query } => Request::Scan {
                query: query.as_deref(),
            },
            Self::Look => Request::Look { bytes },
        }
    }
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

pub struct Batch {
    pub document: Rc<Document>,
    pub entries: Vec<Option<Entry>>,
}

/// What is left of a listing. A cursor names one.
#[derive(Clone)]
pub struct Listing {
    pub top: Rc<Document>,
    pub scope: Scope,
    spans: VecDeque<Span>,
    pub behind: usize,
    unread: bool,
}

impl Listing {
    pub fn empty(top: &Rc<Document>, scope: Scope) -> Self {
        Self {
            top: top.clone(),
            scope,
            spans: VecDeque::new(),
            behind: 0,
            unread: false,
        }
    }

    pub async fn of(top: &Rc<Document>, scope: Scope) -> Result<Self, ActionError> {
        let scan = top.call(&scope.request(LOOK_BYTES)).await?;
        let mut listing = Self::empty(top, scope);
        listing.add(top, scan);
        Ok(listing)
    }

    /// Puts what the document has in view next, and the rest of it last.
    pub fn add(&mut self, document: &Rc<Document>, scan: Scan) {
        let [in_view, below, above] = scan.counts;
        self.behind += scan.behind;
        self.unread |= scan.unread;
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

    /// The outline, with what was left out of it and how to get that.
    pub fn finish(&mut self, mut outline: Outline) -> Lines {
        if std::mem::take(&mut self.unread) {
            outline.remark("browser_read_page has more text");
        }
        if self.behind > 0 {
            let count = std::mem::take(&mut self.behind);
            outline.remark(&format!(
                "{count} behind the dialog; answer or close it first"
            ));
        }
        let left = self.spans.iter().map(|span| match span.kind {
            SpanKind::Onward => (span.range.len(), 0),
            SpanKind::Above => (0, span.range.len()),
            SpanKind::Unscanned([below, above]) => (below, above),
        });
        let (below, above) = left.fold((0, 0), |sum, next| (sum.0 + next.0, sum.1 + next.1));
        Lines(outline.finish(below, above))
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// The next controls, about `bytes` of them, and their document. One that is gone is `None`.
    /// A frame that no longer answers is passed over.
    pub async fn peek(&mut self, bytes: usize, former: bool) -> Result<Option<Batch>, ActionError> {
        while let Some(Span {
            document,
            scan,
            range,
            kind,
        }) = self.spans.front().cloned()
        {
            let failure = if let SpanKind::Unscanned(_) = kind {
                self.spans.pop_front();
                let rest = document.call(&Request::ScanRest { scan }).await;
                rest.map(|rest| self.add(&document, rest)).err()
            } else {
                let (from, to) = (range.start, self.stretch_end(range.end));
                match document
                    .call::<Vec<_>>(&Request::Describe {
                        scan,
                        from,
                        to,
                        bytes,
                        former,
                    })
                    .await
                {
                    Ok(entries) if !entries.is_empty() => {
                        return Ok(Some(Batch { document, entries }));
                    }
                    other => {
                        self.spans.pop_front();
                        other.err()
                    }
                }
            };
            if let Some(error) = failure.filter(|_| document.holder.is_none()) {
                return Err(error);
            }
        }
        Ok(None)
    }

    /// Where the first span ends, or the second if it carries on from there.
    fn stretch_end(&self, end: usize) -> usize {
        let first = self.spans.front();
        let carries_on = |next: &&Span| {
            first.is_some_and(|it| it.scan == next.scan && it.document.id == next.document.id)
                && next.range.start == end
        };
        self.spans
            .get(1)
            .filter(carries_on)
            .map_or(end, |next| next.range.end)
    }

    /// Takes off the first control.
    pub fn advance(&mut self) {
        if self
            .spans
            .front_mut()
            .is_some_and(|span| span.range.next().is_none() || span.range.is_empty())
        {
            self.spans.pop_front();
        }
    }
}
