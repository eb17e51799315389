//! What a session needs from the executors of the actions on tabs.

use actions::{Call, Host, Index, Output, TabId, outline::Former, output::PageOutline};
use async_trait::async_trait;

use crate::{
    call::CallContext,
    error::ToolError,
    lending::{PageTool, PageToolUse},
};

/// A listed control, for finding a target by its description.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Control {
    pub index: Index,
    pub role: String,
    pub name: String,
    /// The text of its row, else the name of its section.
    pub context: String,
    /// The name of its innermost section.
    pub section: String,
    /// That section is inside another.
    pub is_nested: bool,
    pub former: Former,
    /// That of its frame.
    pub host: Option<Host>,
    /// Present for a toggle.
    pub checked: Option<bool>,
}

/// The control at an index, as the caller last saw it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IndexedControl {
    pub tab: TabId,
    pub role: String,
    pub name: String,
}

/// The tabs as one caller knows them: each caller has indices and cursors of its own.
#[async_trait(?Send)]
pub trait Pages {
    /// Runs an action on tabs. It can change one only by a permit from `context`.
    async fn run(&self, call: Call, context: &CallContext<'_>) -> Result<Output, ToolError>;
    /// The same for a workflow's step, which no model will look at. It waits for what the action
    /// began, and fails if the page turns the action down, unless `despite_errors`.
    async fn replay(
        &self,
        call: Call,
        _despite_errors: bool,
        context: &CallContext<'_>,
    ) -> Result<Output, ToolError> {
        self.run(call, context).await
    }
    /// What lies at a point of the current tab.
    async fn control_under(
        &self,
        _point: [f64; 2],
        _context: &CallContext<'_>,
    ) -> Result<Option<Control>, ToolError> {
        Ok(None)
    }
    /// A first look at the current tab, if its site is allowed already and the page answers.
    async fn look(&self, context: &CallContext<'_>) -> Option<PageOutline>;
    /// Every control of a tab that matches `query`.
    async fn controls(
        &self,
        tab: Option<TabId>,
        query: Option<&str>,
        context: &CallContext<'_>,
    ) -> Result<Vec<Control>, ToolError>;
    /// Those that the current tab's page declares, if its site is allowed already.
    async fn declared_tools(&self, context: &CallContext<'_>) -> Vec<PageTool>;
    /// Runs one of them, by a permit from `context`, or lists them.
    async fn use_tool(
        &self,
        wanted: PageToolUse,
        context: &CallContext<'_>,
    ) -> Result<Output, ToolError>;
    fn control_at(&self, index: Index) -> Option<IndexedControl>;
    /// Fails a write that was planned before the user took over its tab.
    async fn before_write(&self, _tab: TabId, _context: &CallContext<'_>) -> Result<(), ToolError> {
        Ok(())
    }
    /// What another context needs in order to go on with these indices.
    fn pack(&self) -> serde_json::Value {
        serde_json::Value::Null
    }
    /// Drops what holds only within one task.
    fn forget_task(&self);
}
