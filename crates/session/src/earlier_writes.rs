//! The writes that ran before a turn failed. The first request to repeat each is refused; a model
//! that asks again, once told, means it.

use actions::{Index, naming::Mention};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::ToolError;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct EarlierWrites(Vec<Write>);

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Write {
    tool: String,
    input: Value,
    name: Option<String>,
}

impl EarlierWrites {
    /// `resolved` is what the call's names were taken for. `name` is that of its control, where its
    /// index is from a panel that has since closed.
    pub fn add(&mut self, tool: &str, input: &Value, resolved: &Value, name: Option<String>) {
        self.0.push(Write {
            tool: tool.to_owned(),
            input: comparable(tool, input, resolved),
            name,
        });
    }

    /// `name_at` gives the name of the control at an index.
    pub fn admit(
        &mut self,
        tool: &str,
        input: &Value,
        resolved: &Value,
        name_at: impl Fn(Index) -> Option<String>,
    ) -> Result<(), ToolError> {
        let before = self.0.len();
        if before == 0 {
            return Ok(());
        }
        let input = comparable(tool, input, resolved);
        let name = Mention::new(&input["index"].to_string())
            .index
            .and_then(name_at);
        self.0.retain(|write| {
            let mut again = input.clone();
            if write.name.is_some() && write.name == name {
                again["index"] = write.input["index"].clone();
            } else if write.name.is_some() {
                return true;
            }
            write.tool != tool || write.input != again
        });
        if self.0.len() < before {
            Err(ToolError::RanAlready)
        } else {
            Ok(())
        }
    }
}

fn comparable(tool: &str, input: &Value, resolved: &Value) -> Value {
    let mut input = actions::as_understood(tool, input, resolved).unwrap_or_else(|| input.clone());
    if let Some(fields) = input.as_object_mut().filter(|it| it.contains_key("index")) {
        fields.shift_remove("tab_id");
    }
    input
}
