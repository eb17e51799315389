//! The tool that reaches those which a page declares through WebMCP. It is no row of the table, since a
//! model is offered it only where pages can declare any.

use protocol::ClientAction;
use serde_json::json;

/// A caller's tools are fixed when it begins, so this one reaches those of any page that it comes to.
pub const PAGE_TOOL: &str = "browser_page_tool";

pub fn descriptor() -> ClientAction {
    ClientAction {
        name: PAGE_TOOL.into(),
        description: "Run a tool that the current page declares. With no name, list those with their parameters.".into(),
        parameters: json!({"type": "object", "properties": {
            "name": {"type": "string"},
            "input": {"type": "object", "description": "The tool's parameters."},
        }}),
    }
}
