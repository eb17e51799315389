//! What follows the slash in the composer. Prompts, workflows and the panel share these names.

use std::collections::HashSet;

use workflow::{command_of, is_built_in, saved::SavedWorkflow};

use crate::prompts::SavedPrompt;

/// The commands that prompts would be taken for, so that no workflow may have them.
pub fn of_prompts(prompts: &[SavedPrompt]) -> HashSet<String> {
    prompts.iter().map(|it| command_of(&it.name)).collect()
}

/// The commands that no prompt may have.
#[derive(Debug, Default)]
pub struct Reserved(HashSet<String>);

impl Reserved {
    pub fn by(workflows: &[SavedWorkflow]) -> Self {
        Self(workflows.iter().map(SavedWorkflow::command).collect())
    }

    pub fn holds(&self, prompt_name: &str) -> bool {
        let command = command_of(prompt_name);
        is_built_in(&command) || self.0.contains(&command)
    }
}
