//! What a session remembers of one caller.

use std::{
    any::Any,
    collections::{HashMap, HashSet},
    rc::Rc,
    sync::Arc,
};

use actions::{Gate, Provenance, TabId, file::Files};
use serde::{Deserialize, Serialize};
use workflow::Workflow;

use crate::{earlier_writes::EarlierWrites, lending::Offer, progress::Progress};

/// It tells a caller from those of other sessions too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CallerId(pub u64);

/// What a caller is told while a call is under way.
#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    /// A card is about to wait for the user.
    Asking,
    /// Whether a write has begun, so that stopping now would leave its effect unknown.
    Acting(bool),
    /// The call is for this workflow.
    Workflow(Arc<Workflow>),
    Progress(Progress),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Tabs {
    /// The one that an action applies to unless it names another.
    pub current: Option<TabId>,
    /// The one that the task began in.
    pub first: Option<TabId>,
    /// Moving or closing these loses nothing of the user's.
    pub opened: HashSet<TabId>,
    /// Those whose ids the caller has been given.
    pub shown: HashSet<TabId>,
    /// The title of the turn under way. A turn works behind the user's tab, and shares none with another.
    pub task: Option<String>,
    /// The group of the tabs that the turn has opened.
    pub group: Option<i32>,
    /// Its conversation is not on screen.
    pub is_unwatched: bool,
    /// It may use no tab but those that it opened.
    pub is_confined: bool,
}

impl Tabs {
    pub fn may_use(&self, tab: TabId) -> bool {
        !self.is_confined || self.opened.contains(&tab)
    }
}

pub(crate) type Note = Box<dyn FnOnce(&mut Provenance)>;

#[derive(Default)]
pub(crate) struct CallerState {
    /// The name of the other agent that this is, for its cards and its rows in the log.
    pub client: Option<String>,
    pub id: CallerId,
    /// The tabs that its turn has come to change.
    pub claims: HashMap<TabId, Box<dyn Any>>,
    pub gate: Gate,
    /// What the gate has yet to learn before it rules.
    pub deferred: Vec<Note>,
    pub tabs: Tabs,
    pub files: Files,
    /// Sites that the user has refused access to in this task.
    pub refused: HashSet<String>,
    /// The same for screenshots.
    pub refused_capture: bool,
    /// That of the task under way, so that a name means one thing from its start to its end.
    pub offer: Arc<Offer>,
    pub earlier_writes: EarlierWrites,
    pub observer: Option<Rc<dyn Fn(Event)>>,
    /// The step or call under way has begun a write.
    pub is_acting: bool,
}

impl CallerState {
    /// The gate, once it knows of all that the caller has read.
    pub fn informed_gate(&mut self) -> &mut Gate {
        for note in self.deferred.drain(..) {
            note(&mut self.gate.provenance);
        }
        &mut self.gate
    }
}
