//! How far a workflow has come.

use workflow::StartError;

use crate::error::ToolError;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Progress {
    /// That of each step that is done.
    pub results: Vec<String>,
    pub stage: Stage,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Stage {
    #[default]
    Ready,
    Refused(StartError),
    Running,
    Finished,
    Stopped {
        /// The step that was due had begun.
        may_have_happened: bool,
    },
    Failed {
        error: ToolError,
        /// What an agent needs in order to finish the run. A step that was declined has none.
        hand_over: Option<String>,
    },
}
