//! Workflows: their format, their runner, and the recording, editing and mending of one.
//!
//! Invariants: no I/O; the station and the panel perform the calls that [`State`] hands out. A
//! [`Workflow`] that exists is valid. A reference substitutes a value, which is never read again
//! for references.

pub mod batch;
mod corrections;
pub mod demonstration;
mod draft;
pub mod editing;
mod format;
pub mod history;
mod input;
mod listed;
mod record;
mod recorder;
mod reference;
pub mod refusal;
pub mod repair;
pub mod replay;
mod run;
pub mod saved;
mod second_try;
mod secret;
mod site;
pub mod stand_in;
pub mod table;
mod tabs;
pub mod target;
mod wording;

pub use draft::Draft;
pub use format::{FormatError, MAX_NAME, MAX_STEPS, Step, Workflow, command_of, is_built_in};
pub use input::{Input, InputError, Kind};
pub use record::{Entered, Performed, Recording};
pub use run::{Call, Done, Failure, Report, StartError, State};
pub use second_try::SecondTry;

/// The JSON Schema of a workflow file, for editors.
pub const SCHEMA: &str = include_str!("../workflow.schema.json");
