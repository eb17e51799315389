//! The session's way to storage, stations and tabs.

use std::{any::Any, time::Duration};

use actions::{CapabilityPermit, LogEntry, Preferences, SavePermit, TabId};
use async_trait::async_trait;
use client::{Api, ApiError};
use extension_state::registry::StationId;
use protocol::{CapabilityResult, DocumentReply, ToolReply, ToolRequest};
use serde_json::Value;
use session::{CallerId, Environment, LogRow, Tab};

use crate::tabs::{open_tabs, summarized};

/// Time enough for the claim of a turn that has just ended to be let go.
const RELEASE: Duration = Duration::from_secs(1);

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

    async fn note_title(&self, station: &StationId, id: &str) -> Option<String> {
        let path = format!("/api/knowledge/docs/{}", js_sys::encode_uri_component(id));
        let reply: DocumentReply = Api::new(station.clone()).get(&path).await.ok()?;
        Some(reply.doc.title).filter(|title| !title.trim().is_empty())
    }

    async fn call_capability(
        &self,
        lender: &StationId,
        permit: CapabilityPermit,
    ) -> Result<CapabilityResult, ApiError> {
        client::plugins::call(lender, permit).await
    }

    async fn hold_tab(&self, id: TabId) -> Option<Box<dyn Any>> {
        let lock = chrome::locks::acquire(&format!("tab {}", id.0)).await;
        Some(Box::new(lock.ok()?))
    }

    async fn claim_tab(&self, id: TabId) -> Option<Box<dyn Any>> {
        let name = format!("claim {}", id.0);
        let lock = chrome::timer::within(RELEASE, chrome::locks::acquire(&name)).await?;
        Some(Box::new(lock))
    }

    fn new_caller_id(&self) -> CallerId {
        CallerId((js_sys::Math::random() * js_sys::Number::MAX_SAFE_INTEGER) as u64)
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
