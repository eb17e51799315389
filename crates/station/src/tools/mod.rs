//! What a model can call during a turn.

mod ask_user;
mod knowledge_mutation;
mod knowledge_query;
mod plugin;

use std::sync::Arc;

use futures::future::BoxFuture;
use protocol::CallId;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use ask_user::AskUser;
pub use knowledge_mutation::KnowledgeMutation;
pub use knowledge_query::KnowledgeQuery;
pub use plugin::{PluginTool, plugin_tools};

pub use crate::model::ToolSpec;
use crate::store::StoreError;

pub trait Tool: Send + Sync {
    fn spec(&self) -> ToolSpec;

    /// Whether the station itself changes anything by running it. Such a tool is withheld from
    /// a turn that sets `omit_write_tools`.
    fn writes(&self) -> bool;

    /// Whether anything may change by it, here or in a client.
    fn may_write(&self) -> bool {
        self.writes()
    }

    /// `input` is a JSON object that has not been checked against the schema. The future is
    /// dropped if the turn is cancelled.
    fn call(&self, id: CallId, input: Value) -> BoxFuture<'_, Result<Value, ToolError>>;
}

/// The model is shown each of these as `{"error": text}`, and the turn goes on.
#[derive(Debug, thiserror::Error)]
pub enum ToolError {
    #[error("Invalid input: {0}")]
    Invalid(String),
    #[error("{0}")]
    Failed(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

fn parse_input<T: DeserializeOwned>(input: Value) -> Result<T, ToolError> {
    serde_json::from_value(input).map_err(|error| ToolError::Invalid(error.to_string()))
}

/// The tools of one turn, each under its own name.
#[derive(Clone, Default)]
pub struct Toolbox {
    tools: Vec<(ToolSpec, Arc<dyn Tool>)>,
}

impl Toolbox {
    /// Replaces any tool of the same name.
    pub fn add(&mut self, tool: impl Tool + 'static) {
        let spec = tool.spec();
        self.remove(&spec.name);
        self.tools.push((spec, Arc::new(tool)));
    }

    pub fn remove(&mut self, name: &str) {
        self.tools.retain(|(spec, _)| spec.name != name);
    }

    pub fn retain(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.tools.retain(|(spec, _)| is_kept(&spec.name));
    }

    pub fn remove_writers(&mut self) {
        self.tools.retain(|(_, tool)| !tool.writes());
    }

    pub fn get(&self, name: &str) -> Option<&Arc<dyn Tool>> {
        self.tools
            .iter()
            .find(|(spec, _)| spec.name == name)
            .map(|(_, tool)| tool)
    }

    /// The one tool that a name can mean, though it lacks its prefix or is spelt in another style.
    pub fn meant_by(&self, given: &str) -> Option<&str> {
        let letters = |name: &str| {
            name.replace(|c: char| !c.is_alphanumeric(), "")
                .to_lowercase()
        };
        // Some models put `functions.` or `default_api:` before a name.
        let bare = letters(given.rsplit(['.', ':', '/']).next()?);
        let names = || self.specs().map(|spec| spec.name.as_str());
        let mut alike = names().filter(|name| {
            letters(name) == bare
                || name
                    .strip_prefix(actions::BROWSER_PREFIX)
                    .is_some_and(|it| letters(it) == bare)
        });
        let only = alike.next().filter(|_| alike.next().is_none());
        names().find(|name| *name == given).or(only)
    }

    pub fn specs(&self) -> impl Iterator<Item = &ToolSpec> {
        self.tools.iter().map(|(spec, _)| spec)
    }
}
