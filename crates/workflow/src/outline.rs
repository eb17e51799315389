//! What the outlines in a run's results say about its controls.

use std::collections::HashMap;

use serde_json::Value;

use crate::{Performed, target::Target};

/// The controls that a run has listed so far, by index.
#[derive(Debug, Default)]
pub struct Seen(HashMap<u64, Target>);

impl Seen {
    pub fn note(&mut self, call: &Performed) {
        let outline = call.output["elements"].as_str().unwrap_or_default();
        let controls: Vec<_> = outline.lines().filter_map(control).collect();
        let is_whole = call.capability == "browser_get_elements"
            && call.input["cursor"].is_null()
            && call.output["next_cursor"].is_null();
        let query = call.input["query"].as_str().unwrap_or_default();
        let query = query.to_lowercase();
        for (index, target) in &controls {
            let namesakes = controls.iter().filter(|(_, other)| other == target).count();
            // Only a whole listing, or a search by name, shows every control of that name.
            let shows_all = is_whole && target.name.to_lowercase().contains(&query);
            let known = self.0.entry(*index).or_insert_with(|| target.clone());
            known.unique = namesakes == 1 && (shows_all || known.unique);
        }
    }

    /// The control at an index, as an outcome `described` it or else as it was listed.
    pub fn target(&self, index: &Value, described: &Value) -> Option<Target> {
        let listed = number(index).and_then(|index| self.0.get(&index));
        let Some(role) = described["role"].as_str() else {
            return listed.cloned();
        };
        let text = |field: &str| described[field].as_str().unwrap_or_default().to_owned();
        Some(Target {
            role: role.to_owned(),
            name: text("name"),
            context: Some(text("context")),
            unique: listed.is_some_and(|listed| listed.unique && !listed.name.is_empty()),
        })
    }
}

/// A number as a model may write it: `3`, `"3"` or `"[3]"`.
pub fn number(value: &Value) -> Option<u64> {
    let written = || value.as_str()?.trim_matches([' ', '[', ']']).parse().ok();
    value.as_u64().or_else(written)
}

/// Reads `[4] textbox "Email" required`.
fn control(line: &str) -> Option<(u64, Target)> {
    let (index, rest) = line.trim_start().strip_prefix('[')?.split_once("] ")?;
    let (role, rest) = rest.split_once(' ')?;
    let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
    let target = Target {
        role: role.to_owned(),
        name: strings.next()?.ok()?,
        ..Target::default()
    };
    Some((index.parse().ok()?, target))
}
