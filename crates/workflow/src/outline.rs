//! What the outlines in a run's results say about its controls.

use std::collections::HashMap;

use serde_json::Value;

use crate::{Performed, target::Target};

/// The actions whose result lists a page from its start.
const WHOLE_PAGE: [&str; 4] = [
    "browser_get_elements",
    "browser_open_tab",
    "browser_navigate",
    "browser_switch_tab",
];

/// The controls that a run has listed so far, by index. One has a context here if its section
/// alone told it from its namesakes.
#[derive(Debug, Default)]
pub struct Seen(HashMap<u64, Target>);

impl Seen {
    pub fn note(&mut self, call: &Performed) {
        let outline = call.output["elements"].as_str().unwrap_or_default();
        let controls = controls(outline);
        let is_whole = WHOLE_PAGE.contains(&call.capability.as_str())
            && call.input["cursor"].is_null()
            && call.output["next_cursor"].is_null();
        let query = call.input["query"].as_str().unwrap_or_default();
        let query = query.to_lowercase();
        for (index, target) in &controls {
            let namesakes = (controls.iter())
                .filter(|(_, other)| other.role == target.role && other.name == target.name)
                .count();
            let in_section = controls.iter().filter(|(_, other)| other == target).count();
            // Only a whole listing, or a search by name, shows every control of that name.
            let shows_all = is_whole && target.name.to_lowercase().contains(&query);
            let known = self.0.entry(*index).or_insert_with(|| Target {
                context: None,
                ..target.clone()
            });
            known.unique = namesakes == 1 && (shows_all || known.unique);
            if namesakes > 1 {
                known.context = target.context.clone().filter(|_| in_section == 1);
            }
        }
    }

    /// The control at an index, as an outcome `described` it or else as it was listed.
    pub fn target(&self, index: &Value, described: &Value) -> Option<Target> {
        let listed = number(index).and_then(|index| self.0.get(&index));
        let Some(role) = described["role"].as_str() else {
            return listed.cloned();
        };
        let text = |field: &str| described[field].as_str().unwrap_or_default().to_owned();
        // A row that is a whole titled section has all its labels as its text, in their present
        // order. The title is what lasts.
        let (row, section) = (text("context"), listed.and_then(|it| it.context.clone()));
        Some(Target {
            role: role.to_owned(),
            name: text("name"),
            context: section.filter(|title| row.starts_with(title)).or(Some(row)),
            unique: listed.is_some_and(|listed| listed.unique && !listed.name.is_empty()),
        })
    }
}

/// A number as a model may write it: `3`, `"3"` or `"[3]"`.
pub fn number(value: &Value) -> Option<u64> {
    let written = || value.as_str()?.trim_matches([' ', '[', ']']).parse().ok();
    value.as_u64().or_else(written)
}

/// Each line such as `[4] textbox "Email" required`, with its section's name as its context.
fn controls(outline: &str) -> Vec<(u64, Target)> {
    let (mut controls, mut section) = (Vec::new(), None);
    for line in outline.lines() {
        match line
            .strip_prefix('[')
            .and_then(|line| line.split_once("] "))
        {
            Some((index, rest)) => {
                let target = role_and_name(rest).map(|(role, name)| Target {
                    role: role.to_owned(),
                    name,
                    context: section.clone(),
                    unique: false,
                });
                controls.extend(index.parse().ok().zip(target));
            }
            None if ["text ", "gone ", "(end of row)"]
                .iter()
                .any(|it| line.starts_with(it)) => {}
            None => {
                section = role_and_name(line)
                    .map(|(_, name)| name)
                    .filter(|name| !name.is_empty())
            }
        }
    }
    controls
}

fn role_and_name(line: &str) -> Option<(&str, String)> {
    let (role, rest) = line.split_once(' ')?;
    let mut strings = serde_json::Deserializer::from_str(rest).into_iter();
    Some((role, strings.next()?.ok()?))
}
