//! Workflows that the user saved, as `chrome.storage` keeps them.

use std::collections::{HashMap, HashSet, hash_map::Entry};

use serde::{Deserialize, Serialize};

use crate::Workflow;

const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct SavedWorkflow(pub Workflow);

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// As text, because Chrome sorts the keys of a stored object, and inputs have an order.
    file: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NameTaken {
    /// Another workflow or a prompt has it.
    ByAnother,
    /// One of the panel's own commands has it.
    ByPanel,
}

impl SavedWorkflow {
    /// What follows the slash. No two saved workflows share it.
    pub fn command(&self) -> String {
        self.0.command()
    }
}

/// Puts a workflow in the place of the one of this command, or else last.
pub fn put(
    list: &mut Vec<SavedWorkflow>,
    replacing: Option<&str>,
    workflow: Workflow,
) -> Result<(), NameTaken> {
    let place_of = |command: &str| list.iter().position(|saved| saved.command() == command);
    let (place, command) = (replacing.and_then(place_of), workflow.command());
    if workflow.has_built_in_name() && replacing != Some(&command) {
        return Err(NameTaken::ByPanel);
    }
    if place_of(&command).is_some_and(|taken| Some(taken) != place) {
        return Err(NameTaken::ByAnother);
    }
    match place {
        Some(at) => list[at] = SavedWorkflow(workflow),
        None => list.push(SavedWorkflow(workflow)),
    }
    Ok(())
}

/// Adds the workflows that are new. One whose command is `reserved`, or taken by another, gets a number.
pub fn merge(list: &mut Vec<SavedWorkflow>, incoming: Vec<Workflow>, reserved: &HashSet<String>) {
    let mut places: HashMap<_, _> = list.iter().map(SavedWorkflow::command).zip(0..).collect();
    for workflow in incoming {
        for candidate in (1..).map(|number| SavedWorkflow(workflow.numbered(number))) {
            match places.entry(candidate.command()) {
                Entry::Occupied(taken) if list[*taken.get()] != candidate => continue,
                Entry::Occupied(_) => {}
                Entry::Vacant(free) if reserved.contains(free.key()) => continue,
                Entry::Vacant(free) => {
                    free.insert(list.len());
                    list.push(candidate);
                }
            }
            break;
        }
    }
}

impl TryFrom<Stored> for SavedWorkflow {
    type Error = String;

    fn try_from(Stored { version, file }: Stored) -> Result<Self, String> {
        if version != VERSION {
            return Err(format!(
                "a saved workflow has the unknown version {version}"
            ));
        }
        let workflow = serde_json::from_str(&file).map_err(|error| error.to_string())?;
        Ok(Self(workflow))
    }
}

impl From<SavedWorkflow> for Stored {
    fn from(saved: SavedWorkflow) -> Self {
        Self {
            version: VERSION,
            file: saved.0.to_value().to_string(),
        }
    }
}
