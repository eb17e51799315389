//! A request for a chat completion.

use serde_json::{Value, json};

use super::Wire;
use super::history::Messages;
use crate::model::dialect::{Dialect, Quirk};
use crate::model::{Call, Feature, Message, Reasoning};

/// For a reply whose reasoning is not known. Kimi counts a blank one as missing.
const NO_REASONING: &str = "(Not kept.)";
/// What Google's documentation says to put on a call that Gemini did not make.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

pub fn fill(body: &mut Value, wire: &Wire, messages: &Messages) {
    let dialect = wire.dialect;
    body["messages"] = messages.iter().map(|it| message(it, dialect)).collect();
    if wire.is_streamed() && wire.request.uses(Feature::Usage) {
        body["stream_options"] = json!({"include_usage": true});
    }
    if let Some(limit) = wire.max_tokens() {
        let field = if dialect.has(Quirk::CompletionTokens) {
            "max_completion_tokens"
        } else {
            "max_tokens"
        };
        body[field] = json!(limit);
    }
    if wire.request.uses(Feature::Shape) {
        let schema = json!({"name": "reply", "schema": wire.request.shape});
        body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
    }
    if wire.has_tools() {
        body["tools"] = wire.tools(|tool, schema| {
            let function =
                json!({"name": tool.name, "description": tool.description, "parameters": schema});
            json!({"type": "function", "function": function})
        });
        if wire.request.forbid_calls {
            body["tool_choice"] = json!("none");
        }
        if dialect.has(Quirk::ToolsOrReasoning) {
            body["reasoning_effort"] = json!("none");
        }
    }
}

fn message(message: &Message, dialect: &Dialect) -> Value {
    match message {
        Message::System(text) => json!({"role": "system", "content": text}),
        Message::User { text, images } if images.is_empty() => {
            json!({"role": "user", "content": text})
        }
        Message::User { text, images } => {
            let text = (!text.is_empty()).then(|| json!({"type": "text", "text": text}));
            let images = images
                .iter()
                .map(|url| json!({"type": "image_url", "image_url": {"url": url}}));
            json!({"role": "user", "content": Vec::from_iter(text.into_iter().chain(images))})
        }
        Message::Assistant {
            text,
            reasoning,
            calls,
        } => reply(text, reasoning.as_ref(), calls, dialect),
        Message::Tool { call_id, result } => {
            json!({"role": "tool", "tool_call_id": call_id, "content": result})
        }
    }
}

fn reply(text: &str, reasoning: Option<&Reasoning>, calls: &[Call], dialect: &Dialect) -> Value {
    let mut reply = json!({"role": "assistant", "content": text});
    if let Some(reasoning) = reasoning.filter(|it| it.is_returned()) {
        if let Some(field) = reasoning.field {
            reply[field] = json!(reasoning.text);
        }
        if !reasoning.details.is_empty() {
            reply["reasoning_details"] = json!(reasoning.details);
        }
    }
    if dialect.has(Quirk::ReasoningOnEveryReply) {
        let known = reasoning.map(|it| it.stored.as_deref().unwrap_or(&it.text));
        let known = known.filter(|text| !text.trim().is_empty());
        reply["reasoning_content"] = json!(known.unwrap_or(NO_REASONING));
    }
    let mut calls = Vec::from_iter(calls.iter().map(Call::to_wire));
    // Of calls made together, Gemini signs only the first.
    if let Some(first) = calls.first_mut() {
        if dialect.has(Quirk::SignedCalls) && first["extra_content"].is_null() {
            first["extra_content"] = json!({"google": {"thought_signature": NO_SIGNATURE}});
        }
        reply["tool_calls"] = Value::Array(calls);
    }
    reply
}
