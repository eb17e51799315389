//! Workflows: their format, their runner, and the recording of a finished run as one.
//!
//! Invariants: no I/O; the station and the panel perform the calls that [`State`] hands out. A
//! [`Workflow`] that exists is valid. A reference substitutes a value, which is never read again
//! for references.

mod format;
mod input;
mod outline;
mod record;
mod recorder;
mod reference;
mod run;
mod secret;
mod tabs;
pub mod target;

pub use format::{FormatError, MAX_NAME, MAX_STEPS, Step, Workflow, command_of};
pub use input::{Input, InputError, Kind};
pub use record::{Entered, Performed, Recording};
pub use run::{Call, Done, Failure, Report, StartError, State};

/// The JSON Schema of a workflow file, for editors.
pub const SCHEMA: &str = include_str!("../workflow.schema.json");

/// Whether a step works on the browser's tabs.
pub fn is_browser_action(capability: &str) -> bool {
    capability.starts_with("browser_")
}

/// Whether only the side panel can run a step, so that no plugin may take its name.
pub fn is_panel_action(capability: &str) -> bool {
    is_browser_action(capability) || capability == "save_to_knowledge"
}
