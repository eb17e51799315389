//! How a scheduled run ended.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// When it began, or was last due if it never did.
    pub at: i64,
    pub outcome: Outcome,
    /// Why its result did not reach the channel.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undelivered: Option<Cause>,
    /// The user has dismissed the notice of it.
    pub seen: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Outcome {
    Running,
    Finished {
        result: String,
    },
    Failed {
        cause: Cause,
    },
    /// So many times in a row passed while Chrome was closed or the computer slept.
    Missed {
        count: usize,
    },
    /// Its predecessor had not ended.
    Skipped,
    /// Chrome quit, or stopped the worker.
    CutShort,
    /// By the user.
    Stopped,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    WorkflowGone,
    NeedsSecret,
    NoStartPage,
    StationDown,
    SignedOut,
    NoAnswer,
    Step { number: usize, words: String },
    Other { words: String },
}

impl Run {
    pub fn went_wrong(&self) -> bool {
        use Outcome::{Finished, Running, Stopped};
        self.undelivered.is_some() || !matches!(self.outcome, Running | Finished { .. } | Stopped)
    }
}

impl Cause {
    pub fn other(error: impl ToString) -> Self {
        Self::Other {
            words: error.to_string(),
        }
    }
}
