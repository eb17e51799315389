//! The routes of a station that announces [`Extra::Plugins`](crate::Extra::Plugins).

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{McpServer, ReadOnlyClaim, ServedTool};

/// The reply to `GET /api/plugins`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PluginList {
    /// What can be called: one for each name, from the source that wins.
    pub capabilities: Vec<Capability>,
    /// One for each name, likewise.
    pub workflows: Vec<PluginWorkflow>,
    pub plugins: Vec<PluginInfo>,
    /// What keeps plugins from loading at all, such as an untrusted folder.
    pub problems: Vec<String>,
    /// Their tools are among `capabilities`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub servers: Vec<McpServer>,
    /// What is wrong with the files that name the servers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub server_problems: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Capability {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub input_schema: Value,
    /// That a call changes nothing: a plugin's own word, or a server's that the user has accepted.
    pub read_only: bool,
    /// The name of its plugin or server.
    pub plugin: String,
    /// Present if an MCP server provides it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub served: Option<ServedTool>,
}

impl Capability {
    pub fn claim(&self) -> ReadOnlyClaim {
        self.served.as_ref().map(|it| it.claim).unwrap_or_default()
    }
}

impl PluginList {
    pub fn tools_of<'a>(&'a self, server: &'a McpServer) -> impl Iterator<Item = &'a Capability> {
        (self.capabilities.iter()).filter(|it| it.served.is_some() && it.plugin == server.name)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PluginWorkflow {
    pub plugin: String,
    /// The workflow's file, as JSON.
    pub definition: Value,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PluginInfo {
    pub name: String,
    pub version: String,
    pub description: String,
    pub source: PluginSource,
    /// Every name that it declares, shadowed or not.
    pub capabilities: Vec<String>,
    /// Those of its capabilities that another plugin provides instead.
    pub shadowed: Vec<String>,
    /// Each names a file and a cause.
    pub errors: Vec<String>,
}

/// Where a plugin was found. An earlier source wins over a later one.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum PluginSource {
    Dev,
    #[default]
    User,
    Bundled,
}

impl std::fmt::Display for PluginSource {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(match self {
            Self::Dev => "dev",
            Self::User => "user",
            Self::Bundled => "bundled",
        })
    }
}

/// The body of `POST /api/plugins/call`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CapabilityRequest {
    pub capability: String,
    #[serde(default = "no_input")]
    pub input: Value,
    /// That of the tool as it was allowed. If it has another by now, it is not run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
}

fn no_input() -> Value {
    Value::Object(serde_json::Map::new())
}

/// The reply to `POST /api/plugins/call`, whether the plugin answered, failed or is not there.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CapabilityResult {
    pub content: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_error: bool,
    /// `data:` URLs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<String>,
    /// The call failed after it had begun, so it may have had its effect.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_uncertain: bool,
    /// The tool as it is now, if it was not run because it had changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changed_to: Option<Box<Capability>>,
}

impl CapabilityResult {
    pub fn failure(content: String) -> Self {
        Self {
            content,
            is_error: true,
            ..Self::default()
        }
    }
}
