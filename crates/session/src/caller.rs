//! Whoever calls tools: a conversation, a choice from the right-click menu, or another agent.

use std::{cell::RefCell, collections::BTreeSet, rc::Rc, sync::Arc};

use actions::{
    Action, Place, Provenance, TabId, Unattended,
    file::{File, Files},
};
use extension_state::registry::StationId;
use serde_json::Value;

use crate::{
    caller_state::{CallerId, CallerState, Event},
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
    pub fn named(self, client: String) -> Self {
        self.state.borrow_mut().client = Some(client);
        self
    }

    pub fn begin(&self, task: Task) {
        self.end();
        self.begin_part(task);
    }

    /// The same within one run, such as for its next row, so that a task that was allowed stays so.
    pub fn begin_part(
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
        (state.tabs.task, state.tabs.group) = (None, None);
        state.earlier_writes = EarlierWrites::default();
        state.refused.clear();
        state.refused_capture = false;
        state.files.attach(files);
        state.gate.provenance.user_said(&own_words);
        self.pages.forget_task();
    }

    /// Makes the task that has begun a turn, which the user may leave to itself.
    pub fn title_turn(&self, title: String) {
        self.state.borrow_mut().tabs.task = Some(title);
    }

    pub fn set_watched(&self, is_watched: bool) {
        self.state.borrow_mut().tabs.is_unwatched = !is_watched;
    }

    /// Makes it a scheduled run: it keeps to the tabs that it opens, and no mode waives its cards.
    pub fn leave_unattended(&self) {
        let mut state = self.state.borrow_mut();
        state.gate.unattended = Some(Unattended::default());
        (state.tabs.is_unwatched, state.tabs.is_confined) = (true, true);
    }

    /// Says where the user approved a scheduled run's next step to act, in place of the last step's.
    pub fn approve_step(&self, places: Vec<Place>) {
        if let Some(unattended) = &mut self.state.borrow_mut().gate.unattended {
            unattended.approved = places;
        }
    }

    /// Has it work in a tab that was opened for it.
    pub fn adopt_tab(&self, tab: TabId) {
        let tabs = &mut self.state.borrow_mut().tabs;
        (tabs.current, tabs.first) = (Some(tab), Some(tab));
        tabs.opened.insert(tab);
    }

    pub fn opened_tabs(&self) -> Vec<TabId> {
        self.state.borrow().tabs.opened.iter().copied().collect()
    }

    pub fn id(&self) -> CallerId {
        self.state.borrow().id
    }

    /// The turn or the run is over.
    pub fn end(&self) {
        self.state.borrow_mut().gate.end_task();
        self.state.borrow_mut().claims.clear();
        (self.on_change)();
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
            Some(Route::Page(wanted)) => wanted.name.is_some(),
            Some(Route::Workflow(..)) => true,
            Some(Route::Answered(_)) => false,
            None => Action::named(name).is_some_and(Action::is_write),
        }
    }

    /// Where the user has told it not to ask again.
    pub fn grants(&self) -> BTreeSet<Place> {
        self.state.borrow().gate.granted_places().cloned().collect()
    }

    pub fn revoke(&self, place: &Place) {
        self.state.borrow_mut().gate.revoke(place);
        (self.on_change)();
    }

    /// Drops its grants and its files. The gate goes on knowing what it has read, as it may come back.
    pub fn retire(&self) {
        self.grants().iter().for_each(|place| self.revoke(place));
        self.state.borrow_mut().files = Files::default();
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
