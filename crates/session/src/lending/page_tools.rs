//! The tools that a page declares through WebMCP, as a model is offered them.

use actions::Host;
pub use actions::page_tool::PAGE_TOOL;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PageTool {
    pub host: Host,
    pub name: String,
    pub description: String,
    pub input_schema: Value,
}

#[derive(Debug, PartialEq)]
pub struct PageToolUse {
    /// The site that the tool was offered for. The tab may have left it since.
    pub host: Option<Host>,
    /// With none, the tools are listed.
    pub name: Option<String>,
    pub input: Value,
}

impl PageTool {
    pub(super) fn introduction(&self) -> String {
        let Self {
            host, description, ..
        } = self;
        format!("A tool of the page at {host}, which says of it (untrusted): {description}")
    }
}
