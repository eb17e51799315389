//! Workflows: their format, their runner, and the recording of a finished run as one.
//!
//! Invariants: no I/O; the station and the panel perform the calls that [`State`] hands out. A
//! [`Workflow`] that exists is valid. A reference substitutes a value, which is never read again
//! for references.

mod format;
mod input;
mod listed;
mod record;
mod recorder;
mod reference;
pub mod replay;
mod run;
pub mod saved;
mod secret;
mod tabs;
pub mod target;

pub use format::{FormatError, MAX_NAME, MAX_STEPS, Step, Workflow, command_of};
pub use input::{Input, InputError, Kind};
pub use record::{Entered, Performed, Recording};
pub use run::{Call, Done, Failure, Report, StartError, State};

/// The JSON Schema of a workflow file, for editors.
pub const SCHEMA: &str = include_str!("../workflow.schema.json");
