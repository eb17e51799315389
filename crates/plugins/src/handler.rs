//! A capability that can be called.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use protocol::{Capability, CapabilityResult};
use serde_json::Value;

use crate::HostError;
use crate::schema::InputSchema;
use crate::worker::{CallError, Worker};

/// A capability's code, where that is the station's own. Its input has passed the schema.
pub type Execute = Box<dyn Fn(Value) -> BoxFuture<'static, CapabilityResult> + Send + Sync>;

pub enum Executor {
    Node(Arc<Worker>, Duration),
    Native(Execute),
}

pub struct Handler {
    pub capability: Capability,
    pub schema: InputSchema,
    pub executor: Executor,
}

impl Handler {
    /// `None` if nothing was run, because the plugin has just been unloaded.
    pub async fn call(&self, input: &Value) -> Option<CapabilityResult> {
        let Capability { name, plugin, .. } = &self.capability;
        if let Err(mistakes) = self.schema.check(input) {
            return Some(failure(format!("Invalid input for {name}: {mistakes}.")));
        }
        let outcome = match &self.executor {
            Executor::Native(execute) => Ok(execute(input.clone()).await),
            Executor::Node(worker, limit) => worker.call(name, input, *limit).await,
        };
        match outcome {
            Ok(result) => Some(result),
            Err(CallError::Unloaded) => None,
            Err(CallError::Failed(HostError::Threw(thrown))) => {
                tracing::warn!("[{plugin}] {name} threw: {thrown}");
                Some(failure(format!("{name} failed: {}", thrown.message)))
            }
            Err(CallError::Failed(cause)) => Some(failure(format!(
                "{name} failed: {cause}. The plugin {plugin} starts afresh for the next call."
            ))),
        }
    }
}

pub fn failure(content: String) -> CapabilityResult {
    CapabilityResult {
        content,
        is_error: true,
    }
}
