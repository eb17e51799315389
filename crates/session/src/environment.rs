//! What a session needs from the extension around it.

use std::time::Duration;

use actions::{CapabilityPermit, LogEntry, Preferences, SavePermit, TabId};
use async_trait::async_trait;
use extension_state::{api_error::ApiError, registry::StationId};
use protocol::CapabilityResult;
use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tab {
    pub id: TabId,
    pub url: String,
    pub title: String,
}

/// Names a row of the activity log.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LogRow(pub String);

#[async_trait(?Send)]
pub trait Environment {
    async fn preferences(&self) -> Preferences;
    /// Adds a row, or rewrites one that it added.
    fn log(&self, entry: LogEntry, replaces: Option<LogRow>) -> LogRow;
    async fn save(&self, station: &StationId, permit: SavePermit) -> Result<Value, ApiError>;
    async fn call_capability(
        &self,
        lender: &StationId,
        permit: CapabilityPermit,
    ) -> Result<CapabilityResult, ApiError>;
    async fn tab(&self, id: TabId) -> Option<Tab>;
    /// Those that show an http or https page.
    async fn open_tabs(&self) -> Vec<Tab>;
    /// Since some fixed moment.
    fn now(&self) -> Duration;
    async fn sleep(&self, duration: Duration);
}
