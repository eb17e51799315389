//! Saving prompts and workflows, so that no two have one command.

use chrome::{ChromeError, locks};
use extension_state::commands::{self, Reserved};
use extension_state::prompts::{self, PromptError, SavedPrompt};
use workflow::Workflow;
use workflow::saved::{self, NameTaken};

use crate::settings::{PROMPTS, WORKFLOWS};

/// Each list has a lock of its own, but a name must be free in both.
const LOCK: &str = "commands";

pub async fn save_prompt(
    replacing: Option<&SavedPrompt>,
    prompt: SavedPrompt,
) -> Result<Result<(), PromptError>, ChromeError> {
    let _lock = locks::acquire(LOCK).await?;
    let (reserved, mut saved) = (Reserved::by(&WORKFLOWS.get().await), Ok(()));
    PROMPTS
        .update(|list| saved = prompts::save(list, replacing, prompt, &reserved))
        .await?;
    Ok(saved)
}

/// `replacing` is the command of the workflow whose place it takes.
pub async fn save_workflow(
    replacing: Option<&str>,
    workflow: Workflow,
) -> Result<Result<(), NameTaken>, ChromeError> {
    let _lock = locks::acquire(LOCK).await?;
    let command = workflow.command();
    if replacing != Some(&command) && commands::of_prompts(&PROMPTS.get().await).contains(&command)
    {
        return Ok(Err(NameTaken::ByAnother));
    }
    let mut put = Ok(());
    WORKFLOWS
        .update(|list| put = saved::put(list, replacing, workflow))
        .await?;
    Ok(put)
}

/// Adds those that are new. One whose command is taken gets a number.
pub(crate) async fn merge(
    new_prompts: Vec<SavedPrompt>,
    new_workflows: Vec<Workflow>,
) -> Result<(), ChromeError> {
    let _lock = locks::acquire(LOCK).await?;
    let reserved = Reserved::by(&WORKFLOWS.get().await);
    let all = PROMPTS
        .update(|list| prompts::merge(list, new_prompts, &reserved))
        .await?;
    if !new_workflows.is_empty() {
        let reserved = commands::of_prompts(&all);
        WORKFLOWS
            .update(|list| saved::merge(list, new_workflows, &reserved))
            .await?;
    }
    Ok(())
}
