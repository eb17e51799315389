//! What the registry needs of the MCP servers whose tools it holds beside the plugins' own.

use futures::future::BoxFuture;
use protocol::{Capability, CapabilityRequest, CapabilityResult, McpServer};

use crate::Wanted;

/// How the name of a server's tool begins.
pub const SERVED_PREFIX: &str = "mcp__";

#[derive(Debug, Default)]
pub struct Served {
    pub capabilities: Vec<Capability>,
    pub servers: Vec<McpServer>,
    /// What is wrong with the files that name them.
    pub problems: Vec<String>,
}

pub trait ToolServers: Send + Sync {
    /// Starts the servers that are wanted. One that is slow is left to go on starting.
    fn refresh<'a>(&'a self, wanted: &'a Wanted) -> BoxFuture<'a, Served>;
    /// `None` if the name is of no server. Dropping the call cancels it.
    fn call<'a>(
        &'a self,
        request: &'a CapabilityRequest,
    ) -> BoxFuture<'a, Option<CapabilityResult>>;
    fn shut_down(&self) -> BoxFuture<'_, ()>;
}
