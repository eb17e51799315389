//! Tools that the client runs: the station sends a request down the stream and awaits the result.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use protocol::{CallId, ClientAction, Event};
use serde_json::{Value, json};

use super::Sender;
use super::running::{Claim, Desk};
use crate::limits::{CLIENT_ACTION_WAIT, CLIENT_ACTIONS};
use crate::tools::{Tool, ToolError, ToolSpec, Toolbox};

const DESCRIPTION_CHARS: usize = 2000;

/// Adds the valid `actions` to `tools`, where each replaces a tool of the same name.
pub fn offer(
    actions: Vec<ClientAction>,
    is_patient: bool,
    claim: &Claim,
    events: &Sender,
    tools: &mut Toolbox,
) {
    let mut names = HashSet::new();
    let usable = actions
        .into_iter()
        .filter(|action| is_valid(action) && names.insert(action.name.clone()));
    for action in usable.take(CLIENT_ACTIONS) {
        let spec = ToolSpec {
            name: action.name,
            description: action.description.chars().take(DESCRIPTION_CHARS).collect(),
            parameters: with_properties(action.parameters),
        };
        tools.add(Remote {
            spec,
            desk: Arc::clone(&claim.seat.desk),
            events: events.clone(),
            patience: if is_patient {
                Duration::MAX
            } else {
                CLIENT_ACTION_WAIT
            },
        });
    }
}

fn is_valid(
    ClientAction {
        name,
        description,
        parameters,
    }: &ClientAction,
) -> bool {
    name.len() <= 64
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && name
            .chars()
            .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'))
        && !description.trim().is_empty()
        && (parameters.is_object() || parameters.is_null())
}

/// OpenAI and LM Studio refuse a schema that lacks `type` or `properties`.
pub fn with_properties(schema: Value) -> Value {
    let mut schema = match schema {
        Value::Object(schema) => schema,
        _ => serde_json::Map::new(),
    };
    schema.entry("type").or_insert(json!("object"));
    schema.entry("properties").or_insert(json!({}));
    Value::Object(schema)
}

struct Remote {
    spec: ToolSpec,
    desk: Arc<Desk>,
    events: Sender,
    patience: Duration,
}

impl Tool for Remote {
    fn spec(&self) -> ToolSpec {
        self.spec.clone()
    }

    fn writes(&self) -> bool {
        false
    }

    fn may_write(&self) -> bool {
        true
    }

    fn call(&self, id: CallId, input: Value) -> BoxFuture<'_, Result<Value, ToolError>> {
        Box::pin(async move {
            let result = self.desk.expect(id.clone());
            let _ = self.events.send(Event::LocalToolRequest {
                tool_call_id: id,
                tool_id: self.spec.name.clone(),
                params: input,
            });
            let Ok(Ok(result)) = tokio::time::timeout(self.patience, result).await else {
                let seconds = self.patience.as_secs();
                return Err(ToolError::Failed(format!(
                    "The action timed out: the browser gave no result in {seconds} seconds."
                )));
            };
            match result.error.filter(|error| !error.is_empty()) {
                Some(error) => Err(ToolError::Failed(error)),
                None => Ok(result.output),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn an_action_that_is_never_answered_times_out() {
        let (events, mut stream) = tokio::sync::mpsc::unbounded_channel();
        let spec = ToolSpec {
            name: "act".into(),
            description: String::new(),
            parameters: Value::Null,
        };
        let action = Remote {
            spec,
            desk: Arc::default(),
            events,
            patience: Duration::ZERO,
        };
        let error = action.call("a".into(), json!({})).await.unwrap_err();
        assert!(error.to_string().contains("timed out"));
        assert!(matches!(
            stream.try_recv(),
            Ok(Event::LocalToolRequest { .. })
        ));
    }
}
