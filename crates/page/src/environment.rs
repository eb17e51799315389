//! The session's way to storage, stations and tabs.

use std::time::Duration;

use actions::{CapabilityPermit, LogEntry, Preferences, SavePermit, TabId};
use async_trait::async_trait;
use client::{Api, ApiError};
use extension_state::registry::StationId;
use protocol::{CapabilityResult, ToolReply, ToolRequest};
use serde_json::Value;
use session::{Environment, LogRow, Tab};

use crate::tabs::{open_tabs, summarized};

pub struct ChromeEnvironment;

#[async_trait(?Send)]
impl Environment for ChromeEnvironment {
    async fn preferences(&self) -> Preferences {
        client::settings::preferences().await
    }

    fn log(&self, entry: LogEntry, replaces: Option<LogRow>) -> LogRow {
        LogRow(client::activity::record(entry, replaces.map(|row| row.0)))
    }

    async fn save(&self, station: &StationId, permit: SavePermit) -> Result<Value, ApiError> {
        let request = ToolRequest {
            input: permit.into_request(),
            confirm: true,
            profile_id: None,
        };
        let reply: ToolReply = Api::new(station.clone())
            .post("/api/agent/tools/knowledge_mutation/call", &request)
            .await?;
        Ok(reply.output)
    }

    async fn call_capability(
        &self,
        lender: &StationId,
        permit: CapabilityPermit,
    ) -> Result<CapabilityResult, ApiError> {
        client::plugins::call(lender, permit).await
    }

    async fn tab(&self, id: TabId) -> Option<Tab> {
        chrome::tabs::get(id.0).await.ok().map(summarized)
    }

    async fn open_tabs(&self) -> Vec<Tab> {
        open_tabs().await
    }

    fn now(&self) -> Duration {
        Duration::from_millis(js_sys::Date::now() as u64)
    }

    async fn sleep(&self, duration: Duration) {
        chrome::timer::sleep(duration).await;
    }
}
