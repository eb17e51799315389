//! One action under way, with the steps that all executors share.

use std::{
    cell::{RefCell, RefMut},
    collections::VecDeque,
    rc::Rc,
};

use actions::{Deed, Host, LogEntry, Permit, Reason, Ruling, TabId, Verdict};
use chrome::tabs;
use wasm_bindgen_futures::spawn_local;

use crate::{
    ActionError, Agent, PageError, Panel, agent::Memory, document::Document, injection::Request,
};

pub(crate) struct Run<'a, P> {
    pub agent: &'a Agent,
    pub panel: &'a P,
    memory: &'a RefCell<Memory>,
    action: &'a str,
    /// Documents that may hold a highlight, an observer or parked work of this action.
    touched: RefCell<Vec<Rc<Document>>>,
}

impl<'a, P: Panel> Run<'a, P> {
    pub fn new(
        agent: &'a Agent,
        memory: &'a RefCell<Memory>,
        action: &'a str,
        panel: &'a P,
    ) -> Self {
        Self {
            agent,
            panel,
            memory,
            action,
            touched: RefCell::default(),
        }
    }

    pub fn memory(&self) -> RefMut<'a, Memory> {
        self.memory.borrow_mut()
    }

    pub fn tab(&self, named: Option<TabId>) -> Result<TabId, ActionError> {
        named.or(self.agent.tab()).ok_or(ActionError::NoTab)
    }

    /// The tab's top document, after asking the user for its site if need be.
    pub async fn enter(&self, named: Option<TabId>) -> Result<Rc<Document>, ActionError> {
        let tab = self.tab(named)?;
        let top = match Document::top(tab).await {
            Err(PageError::NoAccess { origin }) => {
                self.ask_for_access(&origin).await?;
                Document::top(tab).await?
            }
            other => other?,
        };
        self.agent.saw(&top.url, &top.title);
        Ok(top)
    }

    pub async fn ask_for_access(&self, origin: &str) -> Result<(), PageError> {
        let was_refused = self.memory().refused.contains(origin);
        if !was_refused && self.panel.request_access(origin).await {
            return Ok(());
        }
        self.memory().refused.insert(origin.to_owned());
        Err(PageError::NoAccess {
            origin: origin.to_owned(),
        })
    }

    /// Applies the policy, asks the user if it says so, and logs the verdict.
    pub async fn pass_gate(&self, deed: Deed) -> Result<Permit, ActionError> {
        let preferences = self.panel.preferences().await;
        if preferences.strict {
            self.visit_first_tab().await;
        }
        let host = deed.host();
        let ruling = self.memory().gate.rule(deed, &preferences);
        let permit = match ruling {
            Ruling::Run(permit) => Some(permit),
            Ruling::Ask(pending) => {
                let answer = self.panel.approve(pending.card().clone()).await;
                self.memory().gate.settle(pending, answer)
            }
        };
        self.log(
            host,
            permit.as_ref().map_or(Verdict::Declined, |permit| {
                Verdict::Allowed(permit.reason())
            }),
        );
        permit.ok_or(ActionError::Declined)
    }

    /// The site that the user is asking from is not new, even before anything has read it.
    async fn visit_first_tab(&self) {
        let Some(tab) = self.memory().first_tab else {
            return;
        };
        if let Some(host) = tabs::get(tab.0)
            .await
            .ok()
            .and_then(|tab| Host::of_url(&tab.url))
        {
            self.memory().gate.provenance.visit(host);
        }
    }

    pub fn log(&self, host: Option<Host>, verdict: Verdict) {
        self.panel.log(LogEntry {
            action: self.action.to_owned(),
            host,
            verdict,
        });
    }

    pub fn log_read(&self, host: Option<&Host>) {
        self.log(host.cloned(), Verdict::Allowed(Reason::Harmless));
    }

    /// Notes text that is about to reach the model.
    pub fn saw(&self, host: &Host, text: &str) {
        self.memory().gate.provenance.saw_text(host, text);
    }

    pub fn touch(&self, document: &Rc<Document>) {
        let mut touched = self.touched.borrow_mut();
        if touched.iter().all(|known| known.id != document.id) {
            touched.push(document.clone());
        }
    }
}

impl<P> Drop for Run<'_, P> {
    fn drop(&mut self) {
        for document in self.touched.take() {
            // A document that cannot be reached is gone, and has nothing left to clear.
            spawn_local(async move { _ = document.call::<()>(&Request::Release).await });
        }
    }
}

/// The last few of something that cursors refer to, each under a number of its own.
pub(crate) struct Recent<T> {
    items: VecDeque<(u32, Rc<T>)>,
}

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self {
            items: VecDeque::new(),
        }
    }
}

impl<T> Recent<T> {
    const KEPT: usize = 8;

    pub fn keep(&mut self, item: Rc<T>) -> u32 {
        let number = self.items.back().map_or(1, |(last, _)| last + 1);
        self.items.push_back((number, item));
        if self.items.len() > Self::KEPT {
            self.items.pop_front();
        }
        number
    }

    pub fn get(&self, number: u32) -> Option<Rc<T>> {
        self.items
            .iter()
            .find(|(kept, _)| *kept == number)
            .map(|(_, item)| item.clone())
    }
}
