//! The panel's one tool session, and what views follow of it.

use std::{collections::BTreeSet, rc::Rc};

use actions::Place;
use leptos::prelude::*;
use page::{ChromeEnvironment, ChromePages};
use session::{Approval, Caller, ToolSession, link::Overview};

use crate::link::Link;

/// The worker's session, in which other agents' calls run.
pub type OtherAgents = ui::link::Feed<Overview>;

thread_local! {
    static CHANGED: ArcTrigger = ArcTrigger::new();
    static SESSION: Rc<ToolSession> = Rc::new(ToolSession::new(ChromeEnvironment, || CHANGED.with(Notify::notify)));
}

pub fn session() -> Rc<ToolSession> {
    SESSION.with(Rc::clone)
}

pub fn new_caller(link: Link) -> Caller {
    session().caller(ChromePages::default(), link.station())
}

pub fn approvals() -> Vec<Approval> {
    CHANGED.with(Track::track);
    session().approvals()
}

pub fn grants() -> BTreeSet<Place> {
    CHANGED.with(Track::track);
    session().grants()
}
