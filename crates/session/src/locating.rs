//! Finds the controls and the tab that a step describes, in the browser as it is now.

use std::time::Duration;

use actions::{Index, TabId};
use serde_json::{Value, json};
use workflow::target::{self, Candidate, FIRST_TAB, Miss, Target};

use crate::{call::CallContext, error::ToolError, pages::Pages};

/// A model's pauses gave the page time to draw its next state; a replay has to wait for it.
const PATIENCE: Duration = Duration::from_secs(4);
const LOOK_EVERY: Duration = Duration::from_millis(200);

/// A `browser_*` step's input, with the indices and the tab id that its action takes.
pub(crate) async fn locate(
    mut input: Value,
    first: Option<TabId>,
    pages: &dyn Pages,
    context: &CallContext<'_>,
) -> Result<Value, ToolError> {
    let slots = target::slots(&input).map_err(|error| ToolError::Failed(error.to_string()))?;
    for slot in slots {
        slot.fill(
            &mut input,
            json!(control(&slot.target, pages, context).await?),
        );
    }
    if let Some(name) = input["tab"].as_str() {
        input["tab_id"] = json!(tab(name, first, context).await?);
    }
    Ok(input)
}

async fn control(
    target: &Target,
    pages: &dyn Pages,
    context: &CallContext<'_>,
) -> Result<Index, ToolError> {
    let environment = context.environment();
    let deadline = environment.now() + PATIENCE;
    loop {
        let is_last_look = environment.now() > deadline;
        // A name that release 0.1 saved may have words that the control's name has no more.
        let query = target
            .query()
            .filter(|_| !is_last_look || target.role == "text");
        let controls = match pages.controls(None, query, context).await {
            Err(ToolError::Stale(_)) => Vec::new(),
            listed => listed?,
        };
        let candidates = controls.iter().map(|control| Candidate {
            role: &control.role,
            name: &control.name,
            context: &control.context,
            section: &control.section,
        });
        let former = controls.iter().map(|control| Candidate {
            role: &control.role,
            name: &control.former.name,
            context: &control.former.context,
            section: &control.former.section,
        });
        match target.find_in_either(&Vec::from_iter(candidates), &Vec::from_iter(former)) {
            Ok(at) => return Ok(controls[at].index),
            Err(Miss::Missing) if !is_last_look => environment.sleep(LOOK_EVERY).await,
            Err(miss) => return Err(ToolError::Control(target.clone(), miss)),
        }
    }
}

async fn tab(
    name: &str,
    first: Option<TabId>,
    context: &CallContext<'_>,
) -> Result<TabId, ToolError> {
    if name == FIRST_TAB {
        return first.ok_or(ToolError::NoTab);
    }
    let open = context.environment().open_tabs().await;
    let urls: Vec<_> = open.iter().map(|tab| tab.url.as_str()).collect();
    match target::find_tab(name, &urls) {
        Ok(at) => Ok(open[at].id),
        Err(miss) => Err(ToolError::Tab(name.to_owned(), miss)),
    }
}
