//! The routes of a station that announces [`Extra::Plugins`](crate::Extra::Plugins).

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The reply to `GET /api/plugins`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PluginList {
    /// What can be called: one for each name, from the source that wins.
    pub capabilities: Vec<Capability>,
    /// One for each name, likewise.
    pub workflows: Vec<PluginWorkflow>,
    pub plugins: Vec<PluginInfo>,
    /// What keeps plugins from loading at all, such as an untrusted folder.
    pub problems: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Capability {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub input_schema: Value,
    /// The plugin's own word that a call changes nothing.
    pub read_only: bool,
    pub plugin: String,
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
}

fn no_input() -> Value {
    Value::Object(serde_json::Map::new())
}

/// The reply to `POST /api/plugins/call`, whether the plugin answered, failed or is not there.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CapabilityResult {
    pub content: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_error: bool,
}
