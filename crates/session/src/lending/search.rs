//! The two actions that reach the tools for which a station has no room.

use std::cmp::Reverse;

use actions::outline::clip;
use protocol::ClientAction;
use serde_json::{Value, json};

use super::names::{CALL, SEARCH};

const MAX_FOUND: usize = 8;
const MAX_NAMES: usize = 200;
/// A station cuts a description at 2,000 characters.
const NAMES_LENGTH: usize = 1_500;

pub fn actions(unlisted: &[&str]) -> [ClientAction; 2] {
    let (count, names) = (unlisted.len(), clip(&unlisted.join(", "), NAMES_LENGTH));
    [
        ClientAction {
            name: SEARCH.into(),
            description: format!(
                "Search the user's plugin tools and workflows, to get their descriptions and \
                 parameters. These {count} can be run only with {CALL}: {names}"
            ),
            parameters: json!({"type": "object", "required": ["query"], "properties": {
                "query": {"type": "string", "description": "A name, or words for the task."},
            }}),
        },
        ClientAction {
            name: CALL.into(),
            description: format!("Run a tool that {SEARCH} found."),
            parameters: json!({"type": "object", "required": ["name"], "properties": {
                "name": {"type": "string"},
                "input": {"type": "object", "description": "The tool's parameters."},
            }}),
        },
    ]
}

/// The best matches in full. With none, every name, so that no tool is out of reach.
pub fn find(tools: Vec<ClientAction>, query: &str) -> Value {
    let query = query.trim().to_lowercase();
    let score = |tool: &ClientAction| {
        let description = tool.description.to_lowercase();
        let words = query.split(|c: char| !c.is_alphanumeric());
        let weight = |word: &str| {
            3 * usize::from(tool.name.contains(word)) + usize::from(description.contains(word))
        };
        let total: usize = words.filter(|word| !word.is_empty()).map(weight).sum();
        (tool.name == query, total)
    };
    let mut found: Vec<_> = tools.iter().filter(|tool| score(tool).1 > 0).collect();
    if found.is_empty() {
        let names: Vec<_> = tools
            .iter()
            .take(MAX_NAMES)
            .map(|tool| &tool.name)
            .collect();
        return json!({ "tools": [], "names": names });
    }
    found.sort_by_cached_key(|tool| Reverse(score(tool)));
    let more = found.len().saturating_sub(MAX_FOUND);
    found.truncate(MAX_FOUND);
    json!({ "tools": found, "more": more })
}
