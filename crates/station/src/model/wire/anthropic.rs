//! A request to Anthropic's Messages API, marked for its prompt cache.

use serde_json::{Value, json};

use super::history::Messages;
use super::{Part, Wire, parts};
use crate::model::Message;
use crate::model::dialect::Quirk;

pub fn fill(body: &mut Value, wire: &Wire, messages: &Messages) {
    body["max_tokens"] = json!(wire.max_tokens());
    let mut messages = messages.iter().map(AsRef::as_ref).peekable();
    if let Some(Message::System(text)) = messages.next_if(|it| matches!(it, Message::System(_)))
        && let Some(block) = text_block(text)
    {
        body["system"] = json!([block]);
    }
    // The results of calls made together must be in one message.
    let mut turns: Vec<(&str, Vec<Value>)> = Vec::new();
    for (role, blocks) in messages.map(blocks).filter(|(_, it)| !it.is_empty()) {
        match turns.last_mut() {
            Some((last, content)) if *last == role => content.extend(blocks),
            _ => turns.push((role, blocks)),
        }
    }
    let message = |(role, content)| {
        let mut message = json!({"role": role});
        message["content"] = Value::Array(content);
        message
    };
    body["messages"] = turns.into_iter().map(message).collect();
    if wire.has_tools() {
        body["tools"] = wire.tools(|tool, schema| {
            json!({"name": tool.name, "description": tool.description, "input_schema": schema})
        });
        if wire.request.forbid_calls {
            body["tool_choice"] = json!({"type": "none"});
        }
    }
    // Writing to the cache costs extra, and nothing follows a request for a title.
    if wire.is_streamed() && !wire.dialect.has(Quirk::NoCacheControl) {
        mark_for_cache(body);
    }
}

/// Spends the four marks that a request may have. The tools and the system prompt outlast a change
/// to the messages. The last message is for the next step to read. The user's one before is where
/// the previous step wrote, which the server looks for only 20 blocks back from a mark.
fn mark_for_cache(body: &mut Value) {
    let mark_last = |list: Option<&mut Value>| {
        if let Some(last) = list.and_then(|list| list.as_array_mut()?.last_mut()) {
            last["cache_control"] = json!({"type": "ephemeral"});
        }
    };
    mark_last(body.get_mut("tools"));
    mark_last(body.get_mut("system"));
    let messages = body["messages"].as_array_mut().into_iter().flatten();
    for message in messages.rev().filter(|it| it["role"] == "user").take(2) {
        mark_last(message.get_mut("content"));
    }
}

fn blocks(message: &Message) -> (&'static str, Vec<Value>) {
    match message {
        Message::System(text) => ("user", Vec::from_iter(text_block(text))),
        Message::User { text, images } => {
            let images = images.iter().filter_map(|url| image_block(url));
            ("user", images.chain(text_block(text)).collect())
        }
        Message::Assistant {
            text,
            reasoning,
            calls,
        } => {
            let block = |part| match part {
                Part::Sealed(block) => block.clone(),
                Part::Text(text) => json!({"type": "text", "text": text}),
                Part::Call(call) => {
                    json!({"type": "tool_use", "id": call.id, "name": call.replayed_name(), "input": call.replayed_input()})
                }
            };
            let parts = parts(text, reasoning.as_ref(), calls);
            ("assistant", parts.into_iter().map(block).collect())
        }
        Message::Tool { call_id, result } => {
            let block = json!({"type": "tool_result", "tool_use_id": call_id, "content": result});
            ("user", vec![block])
        }
    }
}

/// A blank one is refused.
fn text_block(text: &str) -> Option<Value> {
    (!text.trim().is_empty()).then(|| json!({"type": "text", "text": text}))
}

fn image_block(url: &str) -> Option<Value> {
    let (media_type, data) = url.strip_prefix("data:")?.split_once(";base64,")?;
    let source = json!({"type": "base64", "media_type": media_type, "data": data});
    Some(json!({"type": "image", "source": source}))
}
