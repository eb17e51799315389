use serde::{Deserialize, Serialize};

use crate::{Host, Reason};

/// One line of the activity log. It has no room for typed text or page content.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogEntry {
    /// The name of the action or capability.
    pub action: String,
    pub host: Option<Host>,
    pub verdict: Verdict,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Allowed(Reason),
    Declined,
    /// It had been allowed, but its target changed, so it did not run.
    TargetChanged,
}
