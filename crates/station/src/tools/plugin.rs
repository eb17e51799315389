//! Capabilities and workflows as tools that the station runs itself, with no gate before them.

use std::collections::HashSet;
use std::sync::Arc;

use actions::output::CapabilityOutput;
use futures::future::BoxFuture;
use plugins::{Catalog, Host};
use protocol::CallId;
use serde_json::{Value, json};
use workflow::Workflow;

use super::{Tool, ToolError, ToolSpec, Toolbox};
use crate::agent::with_properties;
use crate::store::User;

/// Model servers allow 64 characters; the rest is for a number that makes a name unique.
const NAME_CHARS: usize = 60;

pub struct PluginTool {
    host: Host,
    spec: ToolSpec,
    writes: bool,
    action: Action,
}

enum Action {
    Capability(String),
    Workflow(Arc<Workflow>),
}

impl PluginTool {
    /// The capability's or workflow's own name. The model sees another only if this one is taken
    /// or has characters that model servers refuse.
    pub fn name(&self) -> &str {
        match &self.action {
            Action::Capability(name) => name,
            Action::Workflow(workflow) => workflow.name(),
        }
    }

    /// The capabilities that a call runs.
    pub fn runs(&self) -> Vec<&str> {
        match &self.action {
            Action::Capability(name) => vec![name.as_str()],
            Action::Workflow(it) => Vec::from_iter(it.steps().iter().map(|step| &*step.capability)),
        }
    }
}

/// Every capability, and every workflow that needs no browser.
pub fn plugin_tools(host: &Host, catalog: &Catalog) -> Vec<PluginTool> {
    let tool = |name: &str, description: String, schema: Value, writes, action| PluginTool {
        host: host.clone(),
        spec: ToolSpec {
            name: name.to_owned(),
            description,
            parameters: with_properties(schema),
        },
        writes,
        action,
    };
    let capabilities = catalog.capabilities().map(|it| {
        let action = Action::Capability(it.name.clone());
        let (description, schema) = (it.description.clone(), it.input_schema.clone());
        tool(&it.name, description, schema, !it.read_only, action)
    });
    let is_read_only =
        |name: &str| (catalog.capabilities()).any(|it| it.name == name && it.read_only);
    let workflows = (catalog.runnable_workflows())
        .filter(|(_, workflow)| !workflow.needs_browser())
        .map(|(_, it)| {
            let writes = !it.steps().iter().all(|step| is_read_only(&step.capability));
            let action = Action::Workflow(Arc::clone(it));
            tool(
                it.name(),
                it.tool_description(),
                it.input_schema(),
                writes,
                action,
            )
        });
    let mut tools = Vec::from_iter(capabilities.chain(workflows));
    make_valid_and_unique(tools.iter_mut().map(|tool| &mut tool.spec.name));
    tools
}

impl Toolbox {
    /// For the owner, reloads the plugins that changed and adds them all. None replaces a tool.
    pub async fn add_plugins(&mut self, host: &Host, user: &User) {
        if !user.is_owner {
            return;
        }
        let catalog = host.refresh().await;
        for mut tool in plugin_tools(host, &catalog) {
            while self.get(&tool.spec.name).is_some() {
                tool.spec.name.insert_str(0, "plugin_");
            }
            self.add(tool);
        }
    }
}

/// A name that is already valid is kept by the first to have it.
fn make_valid_and_unique<'a>(names: impl Iterator<Item = &'a mut String>) {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    let (mut taken, mut misfits) = (HashSet::new(), Vec::new());
    for name in names {
        if !(name.len() <= 64 && name.chars().all(is_allowed) && taken.insert(name.clone())) {
            misfits.push(name);
        }
    }
    for name in misfits {
        let allowed = name.chars().map(|c| if is_allowed(c) { c } else { '_' });
        let stem = String::from_iter(allowed.take(NAME_CHARS));
        name.clone_from(&stem);
        for number in 2.. {
            if taken.insert(name.clone()) {
                break;
            }
            *name = format!("{stem}_{number}");
        }
    }
}

impl Tool for PluginTool {
    fn spec(&self) -> ToolSpec {
        self.spec.clone()
    }

    fn writes(&self) -> bool {
        self.writes
    }

    fn call(&self, _: CallId, input: Value) -> BoxFuture<'_, Result<Value, ToolError>> {
        Box::pin(async move {
            let (text, has_failed) = match &self.action {
                Action::Capability(name) => {
                    let result = self.host.call(name, input).await;
                    if !result.is_error && !result.images.is_empty() {
                        return Ok(json!(CapabilityOutput {
                            capability: name.clone(),
                            content: result.content,
                            images: result.images,
                        }));
                    }
                    (result.content, result.is_error)
                }
                Action::Workflow(workflow) => {
                    match self.host.run_workflow(workflow, &input, |_| {}).await {
                        Ok(report) => (report.to_string(), report.failure.is_some()),
                        Err(refusal) => (refusal.to_string(), true),
                    }
                }
            };
            if has_failed {
                Err(ToolError::Failed(text))
            } else {
                Ok(Value::String(text))
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_renamed_tool_never_takes_a_name_that_another_owns() {
        let mut names = ["a.b", "a_b", "my-Tool", "my-Tool", "a/b"].map(String::from);
        make_valid_and_unique(names.iter_mut());
        assert_eq!(names, ["a_b_2", "a_b", "my-Tool", "my-Tool_2", "a_b_3"]);
    }
}
