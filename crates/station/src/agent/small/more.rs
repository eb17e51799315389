//! Tells a small model of the other tools, when it asks.

use actions::{Action, BROWSER_PREFIX};
use futures::future::BoxFuture;
use protocol::CallId;
use serde_json::{Value, json};

use crate::tools::{Tool, ToolError, ToolSpec, Toolbox};

/// Those that have a verb, and those that such a model is better without.
const UNLISTED: [&str; 7] = [
    Action::Click.name(),
    Action::Select.name(),
    Action::Drag.name(),
    Action::OpenTab.name(),
    Action::FillForm.name(),
    Action::Plan.name(),
    "ask_user",
];

pub struct MoreTools(String);

impl MoreTools {
    pub const NAME: &str = "more_tools";

    pub fn of(tools: &Toolbox) -> Self {
        let listed = tools
            .specs()
            .filter(|tool| !UNLISTED.contains(&tool.name.as_str()));
        let lines: String = listed.map(line).collect();
        Self(format!(
            r#"Use any of these as {{"tool": name, "arguments": {{...}}}}:{lines}"#
        ))
    }
}

fn line(tool: &ToolSpec) -> String {
    let is_needed = |name: &str| {
        tool.parameters["required"]
            .as_array()
            .is_some_and(|all| all.contains(&json!(name)))
    };
    let parameters = tool.parameters["properties"]
        .as_object()
        .into_iter()
        .flatten();
    let parameters: Vec<_> = parameters
        .filter(|(name, _)| *name != "tab_id" || is_needed(name))
        .map(|(name, schema)| {
            let choices = schema.get("enum").map(|choices| format!(": {choices}"));
            format!(
                "{name}{}{}",
                if is_needed(name) { "" } else { "?" },
                choices.unwrap_or_default()
            )
        })
        .collect();
    let name = tool.name.trim_start_matches(BROWSER_PREFIX);
    format!("\n{name}({}): {}", parameters.join(", "), tool.description)
}

impl Tool for MoreTools {
    fn spec(&self) -> ToolSpec {
        ToolSpec {
            name: Self::NAME.into(),
            description: "List the other tools.".into(),
            parameters: json!({"type": "object", "properties": {}}),
        }
    }

    fn writes(&self) -> bool {
        false
    }

    fn call(&self, _: CallId, _: Value) -> BoxFuture<'_, Result<Value, ToolError>> {
        Box::pin(async { Ok(self.0.as_str().into()) })
    }
}
