//! What a model is asked, whichever API carries it.

use std::sync::Arc;

use serde_json::Value;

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
    /// A JSON Schema that the reply is to be held to. Only chat completions carry it.
    pub shape: Option<&'a Value>,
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
                Feature::Shape => self.shape.is_some(),
                Feature::Usage | Feature::FreeRoles => true,
            }
    }

    /// The part of this request that `error` refuses. Add it to `without`, and ask again.
    pub fn refused(&self, error: &ModelError) -> Option<Feature> {
        let least_missed_first = [
            Feature::ManyTools,
            Feature::Usage,
            Feature::Shape,
            Feature::FreeRoles,
            Feature::Images,
            Feature::Tools,
        ];
        least_missed_first
            .into_iter()
            .find(|feature| self.uses(*feature) && error.refuses(*feature))
    }
}
