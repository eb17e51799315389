//! The tools that a page declares through WebMCP.

use actions::{Operation, Permit};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Deserialize, TS)]
pub struct DeclaredTool {
    pub name: String,
    pub description: String,
    /// As JSON.
    pub schema: String,
    /// It stands for a form, or the page says that it has consequences.
    pub submits: bool,
    /// All of the above, which the tool must still match when it is run.
    pub revision: String,
}

/// One call of a tool. It is read from a permit.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ToolInput<'a> {
    revision: &'a str,
    /// As JSON.
    input: String,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ToolEnd {
    Returned(String),
    Threw(String),
    /// It was not run, because the page has changed or withdrawn it.
    Changed,
    TimedOut,
}

impl<'a> ToolInput<'a> {
    pub fn of(permit: &'a Permit) -> Option<Self> {
        match permit.operation() {
            Operation::PageTool(call) => Some(Self {
                revision: &call.definition.revision,
                input: call.input.to_string(),
            }),
            _ => None,
        }
    }
}
