//! What a session needs from the executors of the actions on tabs.

use actions::{Call, Index, Output, TabId, outline::Former, output::PageOutline};
use async_trait::async_trait;

use crate::{call::CallContext, error::ToolError};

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
    pub former: Former,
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
    /// A first look at the current tab, if its site is allowed already and the page answers.
    async fn look(&self, context: &CallContext<'_>) -> Option<PageOutline>;
    /// Every control of a tab that matches `query`.
    async fn controls(
        &self,
        tab: Option<TabId>,
        query: Option<&str>,
        context: &CallContext<'_>,
    ) -> Result<Vec<Control>, ToolError>;
    fn control_at(&self, index: Index) -> Option<IndexedControl>;
    /// Drops what holds only within one task.
    fn forget_task(&self);
}
