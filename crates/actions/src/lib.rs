//! What the agent may do in the browser: the action table, the signals, the policy and its gate,
//! and the text in which pages are described to the model.
//!
//! Invariants: no I/O. An action is declared once, in the table. Only the gate makes a [`Permit`],
//! and a permit holds the very operation that was ruled on.

mod arguments;
pub mod deed;
pub mod dialog;
pub mod download;
mod encodings;
pub mod file;
pub mod file_kind;
mod fragments;
mod gate;
mod host;
mod index;
mod key;
mod log;
pub mod naming;
mod operation;
pub mod outline;
pub mod output;
pub mod page_tool;
pub mod pairs;
pub mod parameters;
pub mod pointer;
mod policy;
mod provenance;
pub mod reading;
pub mod remarks;
pub mod secret;
pub mod sheet;
pub mod shown;
mod signal;
mod slips;
mod table;
mod unattended;
mod vocabulary;

pub use arguments::ArgumentError;
pub use gate::{Answer, CapabilityPermit, Card, Gate, Pending, Permit, Ruling, SavePermit};
pub use host::{Host, InvalidHost};
pub use index::{Index, Indices, Listed, Rebinding};
pub use key::Key;
pub use log::{LogEntry, Shortfall, Verdict};
pub use operation::{
    CapabilityCall, Definition, Facts, Field, Operation, PageToolCall, Spot, TabSummary, Target,
};
pub use output::Output;
pub use parameters::{TabId, Traversal};
pub use policy::{Class, Decision, Grant, Mode, Place, Preferences, Reason, decide_action};
pub use protocol::KnowledgeWrite as SaveRequest;
pub use provenance::{Provenance, Source};
pub use secret::Secret;
pub use signal::Signal;
pub use table::{
    Action, BROWSER_PREFIX, Call, as_understood, descriptors, index_pointers, is_browser_action,
    is_builtin, is_reserved, meant, respell, withhold_sight,
};
pub use unattended::Unattended;
pub use vocabulary::is_destructive;
