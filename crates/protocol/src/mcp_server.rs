//! The MCP servers whose tools a station lends along with its plugins.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct McpServer {
    pub name: String,
    /// It is named in the project's `.mcp.json`.
    pub is_of_project: bool,
    /// Its program or its origin, without the arguments or the path, which may hold a key.
    pub place: String,
    pub state: ServerState,
    /// Why it is not ready, or what has gone wrong with one that is.
    pub problems: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ServerState {
    Off,
    Starting,
    Ready,
    NeedsSignIn,
    #[default]
    #[serde(other)]
    Failed,
}

/// What a capability has besides if it is a server's tool.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ServedTool {
    /// The server's own name for it.
    pub tool: String,
    /// A digest of its description, schemas and hints.
    pub revision: String,
    pub claim: ReadOnlyClaim,
}

/// How a tool's `readOnlyHint` stands with the user.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReadOnlyClaim {
    Unaccepted,
    Accepted,
    /// It was accepted, and the tool has changed since.
    Lapsed,
    #[default]
    #[serde(other)]
    None,
}

/// The body of `POST /api/plugins/accept`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AcceptRequest {
    pub server: String,
    /// For each tool, the revision whose claim is accepted, or `None` to take that back.
    pub tools: BTreeMap<String, Option<String>>,
}

/// The body of `POST /api/plugins/sign-in`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SignInRequest {
    pub server: String,
}

/// Its reply.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SignInPage {
    pub url: String,
}
