//! The link: a standing request from the extension, on which a station that announces
//! [`Extra::Link`](crate::Extra::Link) asks for tools on behalf of other agents.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{ClientAction, ndjson::Line};

/// Takes [`Workflows`], and answers with a stream of [`Order`]s.
pub const OPEN: &str = "/api/link";
/// Takes a [`Report`].
pub const REPORT: &str = "/api/link/report";

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ClientId(pub String);

/// Another agent, or the shell. The name is its own word.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Client {
    pub id: ClientId,
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct JobId(pub u64);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Job {
    /// A browser action, or a saved workflow.
    Tool { name: String, input: Value },
    /// A workflow that the browser does not have, as its file.
    Workflow { definition: Value, inputs: Value },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Order {
    Run {
        id: JobId,
        client: Client,
        job: Job,
    },
    /// Nobody waits for this job any more. It is still reported as ended.
    Cancel {
        id: JobId,
    },
    /// All who are connected now.
    Clients {
        clients: Vec<Client>,
    },
    #[serde(other)]
    Ping,
}

impl Line for Order {}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Report {
    Workflows(Workflows),
    Progress { id: JobId, message: String },
    Ended { id: JobId, ending: Ending },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub result: Result<Value, String>,
    /// Whether a write began.
    pub acted: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Workflows {
    pub workflows: Vec<SavedWorkflow>,
}

/// A workflow that is saved in the browser, as a tool.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedWorkflow {
    pub tool: ClientAction,
    /// The name that the user gave it.
    pub title: String,
    /// Every step only reads.
    pub read_only: bool,
}
