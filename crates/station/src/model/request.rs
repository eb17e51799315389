//! The body of a chat-completions request.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Call, Feature, ModelError, Reasoning};

/// The most tools that OpenAI takes. Local servers take any number.
pub const FEW_TOOLS: usize = 128;

#[derive(Debug, Clone)]
pub enum Message {
    System(String),
    /// Each image is a `data:` URL; Ollama takes no other kind.
    User {
        text: String,
        images: Vec<Arc<str>>,
    },
    /// `reasoning` is set only where the server wants it back beside the calls.
    Assistant {
        text: String,
        reasoning: Option<Reasoning>,
        calls: Vec<Call>,
    },
    Tool {
        call_id: String,
        result: String,
    },
}

impl Message {
    pub fn user(text: impl Into<String>) -> Self {
        Self::User {
            text: text.into(),
            images: Vec::new(),
        }
    }

    pub fn assistant(text: impl Into<String>) -> Self {
        Self::Assistant {
            text: text.into(),
            reasoning: None,
            calls: Vec::new(),
        }
    }

    /// A reply of an earlier turn. Its reasoning goes only to a server that demands it.
    pub fn earlier_answer(text: String, stored_reasoning: String, calls: Vec<Call>) -> Self {
        let reasoning = Reasoning {
            stored: Some(stored_reasoning),
            ..Reasoning::default()
        };
        Self::Assistant {
            text,
            reasoning: Some(reasoning),
            calls,
        }
    }

    fn to_wire(&self, with_images: bool) -> Value {
        match self {
            Self::System(text) => json!({"role": "system", "content": text}),
            Self::User { text, images } if images.is_empty() => {
                json!({"role": "user", "content": text})
            }
            Self::User { text, .. } if !with_images => {
                json!({"role": "user", "content": format!("{text}\n\n(An image was attached, which you cannot see.)")})
            }
            Self::User { text, images } => {
                let text = (!text.is_empty()).then(|| json!({"type": "text", "text": text}));
                let images = images
                    .iter()
                    .map(|url| json!({"type": "image_url", "image_url": {"url": url}}));
                json!({"role": "user", "content": Vec::from_iter(text.into_iter().chain(images))})
            }
            Self::Assistant {
                text,
                reasoning,
                calls,
            } => {
                let mut message = json!({"role": "assistant", "content": text});
                if !calls.is_empty() {
                    message["tool_calls"] = calls.iter().map(Call::to_wire).collect();
                }
                if let Some(Reasoning {
                    field: Some(field),
                    text,
                    ..
                }) = reasoning
                {
                    message[*field] = json!(text);
                }
                message
            }
            Self::Tool { call_id, result } => {
                json!({"role": "tool", "tool_call_id": call_id, "content": result})
            }
        }
    }
}

/// What a model is told about a tool.
#[derive(Debug, Clone)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub parameters: Value,
}

#[derive(Debug, Default)]
pub struct Request<'a> {
    pub messages: Vec<&'a Message>,
    pub tools: Vec<&'a ToolSpec>,
    /// The tools are described, because the history mentions them, but may not be called.
    pub forbid_calls: bool,
    /// What the server has refused before.
    pub without: &'a [Feature],
}

impl Request<'_> {
    pub fn uses(&self, feature: Feature) -> bool {
        let has_images = |message: &&Message| matches!(message, Message::User { images, .. } if !images.is_empty());
        !self.without.contains(&feature)
            && match feature {
                Feature::Tools => !self.tools.is_empty(),
                Feature::ManyTools => self.tools.len() > FEW_TOOLS,
                Feature::Images => self.messages.iter().any(has_images),
                Feature::Usage | Feature::FreeRoles => true,
            }
    }

    /// The part of this request that `error` refuses. Add it to `without`, and ask again.
    pub fn refused(&self, error: &ModelError) -> Option<Feature> {
        let least_missed_first = [
            Feature::ManyTools,
            Feature::Usage,
            Feature::FreeRoles,
            Feature::Images,
            Feature::Tools,
        ];
        least_missed_first
            .into_iter()
            .find(|feature| self.uses(*feature) && error.refuses(*feature))
    }

    pub(super) fn to_wire(&self, model: &str, stream: bool) -> Value {
        let with_images = self.uses(Feature::Images);
        let messages: Vec<Value> = if self.uses(Feature::FreeRoles) {
            self.messages
                .iter()
                .map(|message| message.to_wire(with_images))
                .collect()
        } else {
            alternating(&self.messages)
                .iter()
                .map(|message| message.to_wire(with_images))
                .collect()
        };
        let mut body = json!({"model": model, "stream": stream});
        body["messages"] = Value::Array(messages);
        if stream && self.uses(Feature::Usage) {
            body["stream_options"] = json!({"include_usage": true});
        }
        if self.uses(Feature::Tools) {
            let describe = |tool: &&ToolSpec| {
                let function = json!({"name": tool.name, "description": tool.description, "parameters": tool.parameters});
                json!({"type": "function", "function": function})
            };
            let most = if self.uses(Feature::ManyTools) {
                usize::MAX
            } else {
                FEW_TOOLS
            };
            body["tools"] = self.tools.iter().take(most).map(describe).collect();
            if self.forbid_calls {
                body["tool_choice"] = json!("none");
            }
        }
        body
    }
}

/// For chat templates, such as Gemma's, that take only user and assistant in turn.
fn alternating(messages: &[&Message]) -> Vec<Message> {
    let mut merged = Vec::new();
    for message in messages {
        let message = match message {
            Message::System(text) => Message::user(text),
            other => (*other).clone(),
        };
        match (merged.last_mut(), message) {
            (
                Some(Message::User { text, images }),
                Message::User {
                    text: more,
                    images: more_images,
                },
            ) => {
                *text += &format!("\n\n{more}");
                images.extend(more_images);
            }
            (_, message) => merged.push(message),
        }
    }
    merged
}
