//! What a session needs from the extension around it.

use std::{any::Any, time::Duration};

use actions::{CapabilityPermit, LogEntry, Preferences, SavePermit, TabId};
use async_trait::async_trait;
use extension_state::{api_error::ApiError, registry::StationId};
use protocol::CapabilityResult;
use serde_json::Value;

use crate::caller_state::CallerId;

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
    async fn note_title(&self, _station: &StationId, _id: &str) -> Option<String> {
        None
    }
    async fn call_capability(
        &self,
        lender: &StationId,
        permit: CapabilityPermit,
    ) -> Result<CapabilityResult, ApiError>;
    /// Waits until no other session is at work in a tab, and keeps them out until the result is dropped.
    async fn hold_tab(&self, _id: TabId) -> Option<Box<dyn Any>> {
        None
    }
    /// Takes a tab for one turn, until the result is dropped. `None` if another turn has it.
    async fn claim_tab(&self, _id: TabId) -> Option<Box<dyn Any>> {
        Some(Box::new(()))
    }
    fn new_caller_id(&self) -> CallerId {
        CallerId::default()
    }
    async fn tab(&self, id: TabId) -> Option<Tab>;
    /// Those that show an http or https page.
    async fn open_tabs(&self) -> Vec<Tab>;
    /// Since some fixed moment.
    fn now(&self) -> Duration;
    async fn sleep(&self, duration: Duration);
}
