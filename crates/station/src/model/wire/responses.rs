//! A request to OpenAI's Responses API. It holds the whole conversation, and asks that none be kept.

use serde_json::{Value, json};

use super::history::Messages;
use super::{Part, Wire, parts};
use crate::model::Message;
use crate::model::dialect::Quirk;

pub fn fill(body: &mut Value, wire: &Wire, messages: &Messages) {
    body["store"] = json!(false);
    let mut messages = messages.iter().map(AsRef::as_ref).peekable();
    if let Some(Message::System(text)) = messages.next_if(|it| matches!(it, Message::System(_))) {
        body["instructions"] = json!(text);
    }
    body["input"] = messages.flat_map(items).collect();
    if let Some(limit) = wire.max_tokens() {
        body["max_output_tokens"] = json!(limit);
    }
    if wire.has_tools() {
        // Left to be strict, it makes the model fill in every optional argument.
        body["tools"] = wire.tools(|tool, schema| {
            json!({"type": "function", "name": tool.name, "description": tool.description, "parameters": schema, "strict": false})
        });
        if wire.request.forbid_calls {
            body["tool_choice"] = json!("none");
        }
        if !wire.dialect.has(Quirk::NoEncryptedReasoning) {
            body["include"] = json!(["reasoning.encrypted_content"]);
        }
    }
}

fn items(message: &Message) -> Vec<Value> {
    let said = |role, content| json!({"type": "message", "role": role, "content": content});
    match message {
        Message::System(text) => vec![said("system", json!(text))],
        Message::User { text, images } if images.is_empty() => vec![said("user", json!(text))],
        Message::User { text, images } => {
            let text = (!text.is_empty()).then(|| json!({"type": "input_text", "text": text}));
            let images = images
                .iter()
                .map(|url| json!({"type": "input_image", "image_url": url, "detail": "auto"}));
            vec![said("user", text.into_iter().chain(images).collect())]
        }
        Message::Assistant {
            text,
            reasoning,
            calls,
        } => {
            let item = |part| match part {
                Part::Sealed(item) => item.clone(),
                Part::Text(text) => {
                    let mut item = said("assistant", json!(text));
                    if let Some(phase) = reasoning.as_ref().and_then(|it| it.phase.as_ref()) {
                        item["phase"] = json!(phase);
                    }
                    item
                }
                // With its item's `id`, a call would be refused unless its reasoning came too.
                Part::Call(call) => {
                    json!({"type": "function_call", "call_id": call.id, "name": call.replayed_name(), "arguments": call.replayed_input().to_string()})
                }
            };
            let parts = parts(text, reasoning.as_ref(), calls);
            parts.into_iter().map(item).collect()
        }
        Message::Tool { call_id, result } => {
            vec![json!({"type": "function_call_output", "call_id": call_id, "output": result})]
        }
    }
}
