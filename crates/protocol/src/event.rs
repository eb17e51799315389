use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::{CallId, lenient::or_default};

/// One line of a chat stream.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(
    tag = "type",
    rename_all = "kebab-case",
    rename_all_fields = "camelCase"
)]
pub enum Event {
    StepStart,
    TextDelta {
        text: String,
    },
    ReasoningDelta {
        text: String,
    },
    ToolCallStart {
        id: CallId,
        #[serde(default)]
        tool_name: String,
    },
    ToolCallDelta {
        id: CallId,
        #[serde(default)]
        delta: String,
    },
    ToolCallEnd {
        id: CallId,
    },
    ToolCall {
        id: CallId,
        #[serde(default)]
        tool_name: String,
        #[serde(default)]
        input: Value,
    },
    /// The station waits for the client to run an action. It may come before its `ToolCall`.
    LocalToolRequest {
        tool_call_id: CallId,
        #[serde(default)]
        tool_id: String,
        #[serde(default)]
        params: Value,
    },
    ToolResult {
        id: CallId,
        #[serde(default)]
        tool_name: String,
        #[serde(default)]
        output: Value,
    },
    StepFinish {
        #[serde(default, deserialize_with = "or_default")]
        finish_reason: String,
        #[serde(default, deserialize_with = "or_default")]
        usage: Usage,
    },
    Finish {
        #[serde(default, deserialize_with = "or_default")]
        finish_reason: String,
        #[serde(default, deserialize_with = "or_default")]
        total_usage: Usage,
    },
    /// May come first, or after `Finish`.
    Title {
        title: String,
    },
    Error {
        #[serde(default, deserialize_with = "message")]
        error: String,
        #[serde(
            default,
            deserialize_with = "or_default",
            skip_serializing_if = "Option::is_none"
        )]
        code: Option<ErrorCode>,
    },
    /// Something that the user should know about a turn that goes on.
    Notice {
        code: NoticeCode,
        #[serde(default)]
        text: String,
        /// The files and pages that were cut.
        #[serde(
            default,
            deserialize_with = "or_default",
            skip_serializing_if = "Vec::is_empty"
        )]
        names: Vec<String>,
    },
    Ping,
    #[serde(other)]
    Unknown,
}

fn message<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let error = Value::deserialize(input)?;
    Ok(match error.get("message").unwrap_or(&error) {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    })
}

/// Why a turn failed, where the station says.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorCode {
    /// The station has no model configured.
    NoModel,
    /// Nothing answers at the model's address, or it stopped answering.
    ModelDown,
    /// The address answers, but not as a model API.
    NotAModel,
    /// The model's server refused the key.
    ModelKey,
    /// The model's server stayed rate-limited or overloaded.
    ModelBusy,
    /// The model's server reported an error of its own.
    ModelFailed,
    /// The station could not store the turn.
    Storage,
    /// The station was shut down during the turn.
    StationStopped,
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NoticeCode {
    /// The model refuses tools, so it can chat but not act.
    NoTools,
    /// The model refuses so many tools, and is offered only the first of them.
    FewerTools,
    /// The request was more than the model's context holds, so parts were left out.
    ContextTrimmed,
    /// The model does not take images.
    NoImages,
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub total_tokens: u64,
    pub reasoning_tokens: u64,
    pub cached_input_tokens: u64,
}
