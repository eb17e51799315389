use serde::{Deserialize, Serialize};

use crate::{Host, Reason};

/// One line of the activity log. It has no room for typed text or page content.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogEntry {
    /// The name of the action or capability.
    pub action: String,
    pub host: Option<Host>,
    /// The other agent that asked. `None` for the panel.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub client: Option<String>,
    pub verdict: Verdict,
    /// `None` if it ran to its end, or if the verdict says why it did not run.
    #[serde(default, rename = "outcome", skip_serializing_if = "Option::is_none")]
    pub shortfall: Option<Shortfall>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Allowed(Reason),
    Declined,
    /// It had been allowed, but its target changed, so it did not run.
    TargetChanged,
    AccessDeclined,
    /// Its card was withdrawn before the user had answered.
    Unanswered,
    /// It ended before the gate could rule on it.
    NotRun,
}

/// How a call fell short of being done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shortfall {
    Failed,
    Stopped,
    /// It began, and how it ended is not known.
    MayHaveHappened,
}
