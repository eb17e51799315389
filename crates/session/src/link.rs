//! What the worker tells the pages of its link to the stations, and what they may ask of it.

use std::collections::{BTreeMap, BTreeSet};

use actions::{Answer, Place};
use schedule::ScheduleId;
use serde::{Deserialize, Serialize};

use crate::{
    approvals::{Approval, ApprovalId},
    caller_state::CallerId,
};

/// The panel's page, showing only the cards of other agents.
pub const CARD_WINDOW_PAGE: &str = "sidepanel.html?cards";

/// The kind of page at a port's other end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    Panel,
    CardWindow,
    Options,
}

impl View {
    pub const fn port_name(self) -> &'static str {
        match self {
            Self::Panel => "panel",
            Self::CardWindow => "card-window",
            Self::Options => "options",
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Overview {
    pub approvals: Vec<Approval>,
    pub status: Status,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    /// By address, each station on this computer that the user is signed in to.
    pub stations: BTreeMap<String, LinkState>,
    pub clients: Vec<ConnectedClient>,
    /// The turns that the worker carries on, each under its title.
    pub tasks: Vec<ConnectedClient>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinkState {
    Linked,
    Unreachable,
    NotOwner,
    /// Another browser has its link.
    Taken,
    /// It announces no link.
    Unsupported,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConnectedClient {
    pub name: String,
    pub grants: BTreeSet<Place>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Wish {
    /// The caller is named so that an answer cannot land on another session's card of that number.
    Answer {
        caller: CallerId,
        approval: ApprovalId,
        answer: Answer,
    },
    Revoke {
        client: String,
        place: Place,
    },
    RevokeAll,
    RunSchedule(ScheduleId),
    StopSchedule(ScheduleId),
}
