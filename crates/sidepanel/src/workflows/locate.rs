//! Finds the controls and the tab that a step describes, in the browser as it is now.

use std::time::Duration;

use actions::{Index, TabId};
use leptos::prelude::*;
use page::{ActionError, PageError, context::open_tabs};
use serde_json::{Value, json};
use workflow::target::{self, Candidate, FIRST_TAB, Miss, Target};

use super::Setback;
use crate::chat::Chat;

/// A model's pauses gave the page time to draw its next state; a replay has to wait for it.
const PATIENCE_MILLISECONDS: f64 = 4_000.0;
const LOOK_EVERY: Duration = Duration::from_millis(200);

/// A `browser_*` step's input, with the indices and the tab id that its action takes.
pub async fn aimed(chat: Chat, mut input: Value, first: Option<TabId>) -> Result<Value, Setback> {
    let slots = target::slots(&input).map_err(|error| Setback::Failed(error.to_string()))?;
    for slot in slots {
        slot.fill(&mut input, json!(control(chat, &slot.target).await?));
    }
    if let Some(name) = input["tab"].as_str() {
        input["tab_id"] = json!(tab(name, first).await?);
    }
    Ok(input)
}

async fn control(chat: Chat, target: &Target) -> Result<Index, Setback> {
    let agent = chat.agent.get_value();
    let deadline = js_sys::Date::now() + PATIENCE_MILLISECONDS;
    loop {
        let is_last_look = js_sys::Date::now() > deadline;
        // A name that release 0.1 saved may have words that the control's name has no more.
        let query = target
            .query()
            .filter(|_| !is_last_look || target.role == "text");
        let controls = match agent.controls(query, &chat).await {
            Err(ActionError::Page(PageError::Replaced)) => Vec::new(),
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
            Err(Miss::Missing) if !is_last_look => chrome::timer::sleep(LOOK_EVERY).await,
            Err(miss) => return Err(Setback::Control(target.clone(), miss)),
        }
    }
}

async fn tab(name: &str, first: Option<TabId>) -> Result<TabId, Setback> {
    if name == FIRST_TAB {
        return first.ok_or(ActionError::NoTab.into());
    }
    let open = open_tabs().await;
    let urls: Vec<_> = open.iter().map(|tab| tab.url.as_str()).collect();
    match target::find_tab(name, &urls) {
        Ok(at) => Ok(open[at].id),
        Err(miss) => Err(Setback::Tab(name.to_owned(), miss)),
    }
}
