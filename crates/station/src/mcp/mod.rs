//! The linked browser as an MCP server, on standard input and output or at `/mcp`.

mod endpoint;
mod server;
pub mod tools;

pub use endpoint::{Endpoint, PATH};
pub use server::Server;

pub const NAME: &str = "greenhouse-bridge";
