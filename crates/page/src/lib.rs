//! Reads and operates the user's tabs: the executor of every action in the table.
//!
//! Invariants: a write is performed only from a [`actions::Permit`], on the target that the permit
//! holds. The in-page script (`ts/`) collects facts and dispatches events; it is given nothing of
//! value, keeps no timers and starts nothing between calls, so dropping a future stops its action.

mod agent;
mod aim;
mod browsing;
mod clock;
pub mod context;
mod document;
mod error;
mod fault;
mod filling;
mod frames;
mod injection;
mod listing;
mod loading;
mod look;
mod meaning;
mod operating;
mod outcome;
mod performing;
mod reading;
mod report;
mod run;
mod sheet;
mod understanding;
mod watch;

pub use agent::{Agent, Panel};
pub use error::{ActionError, PageError};
pub use fault::Fault;
pub use look::Look;
pub use sheet::Control;
