//! One action under way, with the steps that all executors share.

use std::{
    cell::{Cell, RefCell, RefMut},
    rc::Rc,
};

use actions::{Host, Operation, Permit, TabId};
use page_protocol::{Rect, Request};
use session::CallContext;
use wasm_bindgen_futures::spawn_local;

use crate::{
    access,
    document::{Document, Element},
    error::{ActionError, PageError},
    memory::Memory,
};

pub struct Executor<'a> {
    pub call: &'a CallContext<'a>,
    memory: &'a RefCell<Memory>,
    /// Documents that may hold a highlight, an observer or parked work of this action.
    touched: RefCell<Vec<Rc<Document>>>,
    /// The control that was last aimed at, and where it stood still.
    pub at_rest: Cell<Option<(Element, Rect)>>,
}

impl<'a> Executor<'a> {
    pub async fn begin(memory: &'a RefCell<Memory>, call: &'a CallContext<'a>) -> Self {
        access::refresh().await;
        Self {
            call,
            memory,
            touched: RefCell::default(),
            at_rest: Cell::default(),
        }
    }

    pub fn memory(&self) -> RefMut<'a, Memory> {
        self.memory.borrow_mut()
    }

    pub fn current_tab(&self) -> Option<TabId> {
        self.call.tabs().current
    }

    /// The tab's top document, after asking the user for its site if need be.
    pub async fn enter(&self, named: Option<TabId>) -> Result<Rc<Document>, ActionError> {
        let tab = self.call.tab(named)?;
        let top = match Document::top(tab).await {
            Err(PageError::NoAccess { origin }) => {
                self.ask_for_access(&origin).await?;
                Document::top(tab).await?
            }
            other => other?,
        };
        self.call.is_at(&top.host);
        self.saw_page(&top.url, &top.title);
        Ok(top)
    }

    pub async fn ask_for_access(&self, origin: &str) -> Result<(), PageError> {
        let is_allowed = self.call.ask_for_access(origin).await;
        access::refresh().await;
        is_allowed
            .then_some(())
            .ok_or_else(|| access::no_access(origin))
    }

    /// The user may have taken a site back while its card waited.
    pub async fn permit(&self, mut operation: Operation) -> Result<Permit, ActionError> {
        self.add_form(&mut operation).await?;
        let permit = self.call.permit(operation).await?;
        access::refresh().await;
        if permit.reason().was_shown() {
            self.require_as_shown(permit.operation()).await?;
        }
        Ok(permit)
    }

    /// Notes text that is about to reach the model.
    pub fn saw(&self, host: &Host, text: &str) {
        self.call.provenance().saw_text(host, text);
    }

    pub fn saw_page(&self, url: &str, title: &str) {
        self.call.provenance().saw_page(url, title);
    }

    pub fn touch(&self, document: &Rc<Document>) {
        let mut touched = self.touched.borrow_mut();
        if touched.iter().all(|known| known.id != document.id) {
            touched.push(document.clone());
        }
    }
}

impl Drop for Executor<'_> {
    fn drop(&mut self) {
        for document in self.touched.take() {
            // A document that cannot be reached is gone, and has nothing left to clear.
            spawn_local(async move { _ = document.call::<()>(&Request::Release).await });
        }
    }
}
