//! Where plugins are, and the limits that they run under.

use std::path::PathBuf;
use std::time::Duration;

use crate::Trust;

pub const DEFAULT_CALL_LIMIT: Duration = Duration::from_secs(30);
pub const DEFAULT_LOAD_LIMIT: Duration = Duration::from_secs(15);
pub(crate) const UNLOAD_LIMIT: Duration = Duration::from_secs(5);
/// A result's `content`, and a channel's message.
pub(crate) const RESULT_BYTES: usize = 4 * 1024 * 1024;
/// The JavaScript heap of one process.
pub(crate) const HEAP_MIB: usize = 1024;

#[derive(Debug, Clone)]
pub struct Config {
    pub project: PathBuf,
    pub home: Option<PathBuf>,
    /// For the unpacked bundled plugins, and for what plugins store.
    pub data: PathBuf,
    pub trust: Trust,
    /// Where the bundled plugins save files.
    pub export_folder: Option<PathBuf>,
    /// Variables of the station's environment that plugins get besides the usual ones.
    pub pass_env: Vec<String>,
    pub call_limit: Duration,
    pub load_limit: Duration,
}

impl Config {
    pub fn dev_folder(&self) -> PathBuf {
        self.project.join(".franklin").join("plugins")
    }

    pub fn user_folder(&self) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join(".blockrun").join("plugins"))
    }

    /// Where a Node that was fetched for the station is kept.
    pub fn node_folder(&self) -> PathBuf {
        self.data.join("node")
    }

    pub(crate) fn runtime_folder(&self) -> PathBuf {
        self.data.join("runtime")
    }
}
