//! The one way to run a tool. [`ToolSession::call`] finds the target, passes the gate, holds the
//! tab, runs the tool, notes what was read and writes the activity log, whoever the caller is.
//!
//! Invariants: no view and no Chrome; the browser is reached through [`Environment`] and [`Pages`].
//! A caller's grants and what it has read live here and are never stored. Dropping a call's future
//! cancels it: its card is withdrawn, its tab is let go, and its row says how far it came.

mod approvals;
mod call;
mod caller;
mod caller_state;
mod earlier_writes;
mod environment;
mod error;
mod focus;
pub mod lending;
pub mod link;
mod locating;
mod packing;
mod pages;
mod progress;
mod services;
mod tab_locks;
mod tool_session;
mod tools;
mod understanding;
mod workflow_run;

pub use approvals::{Approval, ApprovalId, Subject};
pub use call::CallContext;
pub use caller::{Caller, Task};
pub use caller_state::{CallerId, Event, Tabs};
pub use earlier_writes::EarlierWrites;
pub use environment::{Environment, LogRow, Tab};
pub use error::ToolError;
pub use focus::{Aim, Focus};
pub use packing::Packed;
pub use pages::{Control, IndexedControl, Pages};
pub use progress::{Progress, Stage};
pub use tool_session::{ToolResult, ToolSession};
