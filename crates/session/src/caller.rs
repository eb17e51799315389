//! Whoever calls tools: a conversation, or a choice from the right-click menu.

use std::{cell::RefCell, rc::Rc, sync::Arc};

use actions::{Action, Provenance, TabId, file::File};
use extension_state::registry::StationId;
use serde_json::Value;

use crate::{
    caller_state::{CallerState, Event},
    earlier_writes::EarlierWrites,
    lending::{Offer, Route},
    pages::Pages,
};

/// It has a current tab, its grants, and a record of what it has read and from where. All of that
/// goes when it is dropped.
pub struct Caller {
    pub(crate) state: Rc<RefCell<CallerState>>,
    pub(crate) pages: Box<dyn Pages>,
    /// Where its saves go.
    pub(crate) station: StationId,
    pub(crate) on_change: Rc<dyn Fn()>,
}

/// What a turn, or a workflow that the user runs, begins with.
#[derive(Default)]
pub struct Task {
    pub tab: Option<TabId>,
    /// What the user wrote themselves, which is free to go to any site.
    pub own_words: String,
    /// The plugins and workflows that it may call.
    pub offer: Arc<Offer>,
    /// What the user has attached.
    pub files: Vec<File>,
}

impl Caller {
    pub fn begin(
        &self,
        Task {
            tab,
            own_words,
            offer,
            files,
        }: Task,
    ) {
        let mut state = self.state.borrow_mut();
        (state.tabs.current, state.tabs.first, state.offer) = (tab, tab, offer);
        state.earlier_writes = EarlierWrites::default();
        state.refused.clear();
        state.refused_capture = false;
        state.files.attach(files);
        state.gate.provenance.user_said(&own_words);
        self.pages.forget_task();
    }

    pub fn refuse_repeats_of(&self, writes: EarlierWrites) {
        self.state.borrow_mut().earlier_writes = writes;
    }

    /// Has the events of later calls go to `observer`, in place of any other.
    pub fn observe(&self, observer: impl Fn(Event) + 'static) {
        self.state.borrow_mut().observer = Some(Rc::new(observer));
    }

    /// Tells the gate of something that the model has read, other than by a call of this session.
    pub fn note(&self, note: impl FnOnce(&mut Provenance)) {
        note(&mut self.state.borrow_mut().gate.provenance);
    }

    /// The same, put off until the gate next rules, so that a long text may cost nothing.
    pub fn note_later(&self, note: impl FnOnce(&mut Provenance) + 'static) {
        self.state.borrow_mut().deferred.push(Box::new(note));
    }

    /// The names by which an upload knows the task's attached files.
    pub fn attached_names(&self) -> Vec<String> {
        self.state.borrow().files.attached_names()
    }

    /// The tab that actions apply to unless they name another.
    pub fn tab(&self) -> Option<TabId> {
        self.state.borrow().tabs.current
    }

    /// Whether a call may change anything.
    pub fn is_write(&self, name: &str, input: &Value) -> bool {
        match self.offer().route(name, input) {
            Some(Route::Capability(lent, _)) => !lent.capability.read_only,
            Some(Route::Workflow(..)) => true,
            Some(Route::Answered(_)) => false,
            None => Action::named(name).is_some_and(Action::is_write),
        }
    }

    pub(crate) fn offer(&self) -> Arc<Offer> {
        self.state.borrow().offer.clone()
    }
}

impl Drop for Caller {
    fn drop(&mut self) {
        self.state.take();
        (self.on_change)();
    }
}
