//! What the outlines in a run's results say about its controls.

use std::collections::HashMap;

use actions::{Index, Output, outline::Line, output::ControlName};
use serde_json::Value;

use crate::{Performed, target::Target};

/// The controls that a run has listed so far, by index. One has a context here if its section
/// alone told it from its namesakes.
#[derive(Debug, Default)]
pub struct Listed(HashMap<Index, Target>);

impl Listed {
    pub fn note(&mut self, call: &Performed) {
        let (lines, is_whole) = match &call.output {
            Output::Outline(page) => (
                &page.elements,
                call.input["cursor"].is_null() && page.next_cursor.is_none(),
            ),
            Output::Outcome(outcome) => (&outcome.elements, false),
            _ => return,
        };
        let controls: Vec<_> = lines.iter().flat_map(|lines| lines.controls()).collect();
        let query = call.input["query"]
            .as_str()
            .unwrap_or_default()
            .to_lowercase();
        for Line {
            index,
            role,
            name,
            section,
        } in &controls
        {
            let namesakes = controls
                .iter()
                .filter(|other| other.role == *role && other.name == *name);
            let is_alone = namesakes.clone().count() == 1;
            // Only a whole listing, or a search by name, shows every control of that name.
            let shows_all = is_whole && name.to_lowercase().contains(&query);
            let known = self.0.entry(*index).or_insert_with(|| Target {
                role: role.clone(),
                name: name.clone(),
                ..Target::default()
            });
            known.unique = is_alone && (shows_all || known.unique);
            if !is_alone {
                let in_section = namesakes.filter(|other| other.section == *section).count();
                known.context = section.clone().filter(|_| in_section == 1);
            }
        }
    }

    /// The control at an index, as an outcome `described` it or else as it was listed.
    pub fn target(&self, index: &Value, described: Option<&ControlName>) -> Option<Target> {
        let listed = serde_json::from_value(index.clone())
            .ok()
            .and_then(|index| self.0.get(&index));
        let Some(ControlName {
            role,
            name,
            context: row,
            ..
        }) = described
        else {
            return listed.cloned();
        };
        // A row that is a whole titled section has all its labels as its text, in their present
        // order. The title is what lasts.
        let section = listed.and_then(|it| it.context.clone());
        Some(Target {
            role: role.clone(),
            name: name.clone(),
            context: section
                .filter(|title| row.starts_with(title))
                .or(Some(row.clone())),
            unique: listed.is_some_and(|listed| listed.unique && !listed.name.is_empty()),
        })
    }
}
