use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    ImageRef, MessageId, ProfileId, SessionId,
    lenient::{json_list, or_default},
};

/// The channel of the sessions that the side panel makes and lists.
pub const BROWSER_CHANNEL: &str = "browser";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct NewSession {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile_id: Option<ProfileId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
}

/// What a client reads of a session.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Session {
    pub id: SessionId,
    #[serde(default, deserialize_with = "or_default")]
    pub title: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub profile_id: Option<ProfileId>,
    #[serde(default, deserialize_with = "or_default")]
    pub pinned: bool,
    /// ISO 8601, or PostgreSQL's `2026-12-25 09:53:46.65+00`.
    #[serde(default, deserialize_with = "or_default")]
    pub updated_at: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SessionList {
    #[serde(default)]
    pub sessions: Vec<Session>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionDetail {
    pub session: Session,
    #[serde(default)]
    pub messages: Vec<Message>,
}

/// Consecutive messages, oldest first, from a station that announces paging.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MessagePage {
    pub messages: Vec<Message>,
    pub has_more: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    User,
    Assistant,
    #[default]
    #[serde(other)]
    Other,
}

/// What a client reads of a stored message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub id: MessageId,
    #[serde(default, deserialize_with = "or_default")]
    pub seq: u64,
    #[serde(default, deserialize_with = "or_default")]
    pub role: Role,
    #[serde(default, deserialize_with = "or_default")]
    pub content: String,
    #[serde(default, deserialize_with = "or_default")]
    pub reasoning: Option<String>,
    #[serde(default, with = "json_list")]
    pub pipeline: Vec<PipelineStep>,
    #[serde(default, with = "json_list")]
    pub images: Vec<ImageRef>,
    /// The turn was cancelled, failed or was cut. Only the local station says so.
    #[serde(default, deserialize_with = "or_default")]
    pub interrupted: bool,
    /// Why an answer is `interrupted`, where the station says.
    #[serde(default, deserialize_with = "or_default")]
    pub ended: Option<Ended>,
    /// What the client sent with a question.
    #[serde(default)]
    pub about: Value,
    #[serde(default, deserialize_with = "or_default")]
    pub input_tokens: u64,
    #[serde(default, deserialize_with = "or_default")]
    pub output_tokens: u64,
    #[serde(default, deserialize_with = "or_default")]
    pub created_at: String,
}

/// Why an answer is not whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ended {
    /// By the user.
    Stopped,
    StationStopped,
    Failed,
    /// It met the model's limit on a reply.
    TooLong,
    /// By a crash, or because nobody was reading it.
    #[serde(other)]
    Cut,
}

/// One tool call of a stored answer.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PipelineStep {
    pub step: u32,
    pub tool: String,
    pub input: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Value>,
    #[serde(deserialize_with = "or_default")]
    pub duration_ms: u64,
}
