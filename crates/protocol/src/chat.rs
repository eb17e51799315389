use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{CallId, MessageId, ProfileId, Role, SessionId};

/// The body of `POST /api/chat`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChatRequest {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<SessionId>,
    /// Empty to answer the session's last question again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<ChatMessage>,
    /// Text for this turn only. A station never stores it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context_hint: Option<String>,
    pub client_actions: Vec<ClientAction>,
    pub omit_write_tools: bool,
    /// The client actions are the extension's, and the station is to teach the model their use.
    /// Only for a station that announces [`crate::Extra::Guidance`].
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub guided: bool,
    /// The turn outlasts this request for a moment, and its actions wait without limit. Only for a
    /// station that announces [`crate::Extra::Lasting`].
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lasting: bool,
    /// A stored question. It and all that follows give way to this turn's question once that has
    /// an answer. This and the next are only for [`crate::Extra::SafeHistory`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<MessageId>,
    /// What the question is about, in the client's own terms. It is stored with the question.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub about: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_override: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile_id: Option<ProfileId>,
}

/// Whether a new answer takes the place of an earlier one, on the station and on screen alike.
/// Reasoning alone does not.
pub fn can_replace_an_answer(text: &str, tool_steps: usize) -> bool {
    !text.trim().is_empty() || tool_steps > 0
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatMessage {
    pub role: Role,
    pub content: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<ImageRef>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImageRef {
    pub id: String,
    /// Relative to the station.
    #[serde(default)]
    pub url: String,
}

/// The reply to `POST /api/upload`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upload {
    pub id: String,
    #[serde(default)]
    pub url: String,
    #[serde(default)]
    pub mime_type: String,
    #[serde(default)]
    pub size: u64,
}

/// A tool that the client runs for the model.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClientAction {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub parameters: Value,
}

/// The body of `POST /api/client-tools/result`. A non-empty `error` wins over `output`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ActionResult {
    pub session_id: SessionId,
    #[serde(rename = "toolCallId")]
    pub call: CallId,
    #[serde(default)]
    pub output: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// The body of `POST /api/chat/cancel`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CancelRequest {
    pub session_id: SessionId,
}
