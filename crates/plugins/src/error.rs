//! Why a plugin did not load or answer.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

/// A mistake in one of a plugin's files.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}", file.display())]
pub struct Fault {
    pub file: PathBuf,
    pub cause: String,
}

impl Fault {
    pub fn new(file: &Path, cause: impl Display) -> Self {
        Self {
            file: file.to_owned(),
            cause: cause.to_string(),
        }
    }
}

/// An exception, as the plugin's process describes it.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Thrown {
    pub message: String,
    /// A file and a line.
    pub place: Option<String>,
}

impl Display for Thrown {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)?;
        match &self.place {
            Some(place) => write!(out, " (at {place})"),
            None => Ok(()),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum HostError {
    #[error(
        "Plugins need Node.js 22.15 or later, and {0}. `bridge-station start` offers to fetch it; or install it from https://nodejs.org, or set BRIDGE_NODE to its path."
    )]
    NoNode(String),
    #[error("cannot unpack the bundled plugins into {}: {cause}", folder.display())]
    Unpack { folder: PathBuf, cause: String },
    #[error("its process did not start: {0}")]
    Spawn(String),
    #[error("{0}")]
    Threw(Thrown),
    #[error("its process crashed on an uncaught error: {0}")]
    Crashed(Thrown),
    #[error("its process exited ({0})")]
    Exited(String),
    #[error("it timed out after {} seconds", .0.as_secs())]
    TimedOut(Duration),
    #[error("it wrote more than the size limit allows")]
    Flooded,
    #[error("its process sent a message, and {0}")]
    Dense(protocol::TooManyValues),
    #[error("its process sent something that is not a reply")]
    Garbled,
    #[error("its process was stopped")]
    Stopped,
}

impl HostError {
    pub(crate) fn spawn(cause: impl Display) -> Self {
        Self::Spawn(cause.to_string())
    }
}
