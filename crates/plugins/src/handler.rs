//! A capability that can be called.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use protocol::{Capability, CapabilityResult};
use serde_json::Value;

use crate::schema::InputSchema;
use crate::worker::{CallError, Worker};
use crate::{ChannelSpec, Host, HostError};

/// A capability's code, where that is the station's own. Its input has passed the schema.
/// It is handed the host because holding one would keep the host alive for ever.
pub type Execute = Box<dyn Fn(Host, Value) -> BoxFuture<'static, CapabilityResult> + Send + Sync>;

/// Gives the station's own capabilities, which depend on the channels.
pub type Provider = Box<dyn Fn(&[ChannelSpec]) -> Vec<(Capability, Execute)> + Send + Sync>;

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
    pub fn native((capability, execute): (Capability, Execute)) -> Result<Self, String> {
        Ok(Self {
            schema: InputSchema::compile(&capability.input_schema)?,
            capability,
            executor: Executor::Native(execute),
        })
    }

    /// `None` if nothing was run, because the plugin has just been unloaded.
    pub async fn call(&self, host: &Host, input: &Value) -> Option<CapabilityResult> {
        let Capability { name, plugin, .. } = &self.capability;
        if let Err(mistakes) = self.schema.check(input) {
            return Some(CapabilityResult::failure(format!(
                "Invalid input for {name}: {mistakes}."
            )));
        }
        let outcome = match &self.executor {
            Executor::Native(execute) => Ok(execute(host.clone(), input.clone()).await),
            Executor::Node(worker, limit) => worker.call(name, input, *limit).await,
        };
        match outcome {
            Ok(result) => Some(result),
            Err(CallError::Unloaded) => None,
            Err(CallError::Failed(HostError::Threw(thrown))) => {
                tracing::warn!("[{plugin}] {name} threw: {thrown}");
                Some(CapabilityResult::failure(format!(
                    "{name} failed: {}",
                    thrown.message
                )))
            }
            Err(CallError::Failed(cause)) => Some(CapabilityResult::failure(format!(
                "{name} failed: {cause}. The plugin {plugin} starts afresh for the next call."
            ))),
        }
    }
}
