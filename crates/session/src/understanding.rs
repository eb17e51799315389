//! Settles what a model meant by a control's name, or by a tab that does not exist. The action then
//! runs on the real target, which is the one that the gate sees.

use actions::{
    Action, Call, Index, Output, TabId,
    naming::{Candidate, Mention},
    outline::{clip, quoted},
    parameters::ListTabs,
};
use serde_json::{Map, Value};

use crate::{
    call::CallContext,
    error::ToolError,
    pages::{Control, Pages},
};

const MOST_CHOICES: usize = 20;

/// For each argument that cannot stand as given, its JSON pointer and what is meant.
pub(crate) async fn understand(
    action: Action,
    given: &Value,
    pages: &dyn Pages,
    context: &CallContext<'_>,
) -> Result<Value, ToolError> {
    let given = actions::respell(action.name(), given);
    let pointers = actions::index_pointers(action.name(), &given);
    let mut resolved = Map::new();
    let mut tab = number(&given["tab_id"]).map(TabId);
    if action.takes_tab() && is_made_up(&given["tab_id"], context).await {
        let index = pointers
            .iter()
            .find_map(|pointer| number(given.pointer(pointer)?));
        tab = match index.and_then(|index| pages.control_at(Index(index.unsigned_abs()))) {
            Some(control) => Some(control.tab),
            None => only_tab(action, pages, context).await.map(|()| None)?,
        };
        resolved.insert("/tab_id".into(), tab.map(|tab| tab.0).into());
    }
    let mut controls = None;
    for pointer in pointers {
        let Some(Value::String(text)) = given.pointer(&pointer) else {
            continue;
        };
        if text.trim().is_empty() || number(&text.as_str().into()).is_some() {
            continue;
        }
        let mention = Mention::new(text);
        let listed = mention
            .index
            .and_then(|index| Some((index, pages.control_at(index)?)));
        let index = match listed {
            Some((index, it)) if mention.agrees_with(&it.role, &it.name) => index,
            _ => {
                let controls = match &controls {
                    Some(controls) => controls,
                    None => controls.insert(pages.controls(tab, None, context).await?),
                };
                choose(
                    action,
                    text,
                    &mention,
                    listed.map(|(index, _)| index),
                    controls,
                )?
            }
        };
        resolved.insert(pointer, index.0.into());
    }
    Ok(resolved.into())
}

/// A tab that the model was shown and that has closed since is no slip, and gets its own error.
async fn is_made_up(given: &Value, context: &CallContext<'_>) -> bool {
    let Some(tab) = number(given).map(TabId) else {
        return given.as_str().is_some_and(|text| !text.trim().is_empty());
    };
    let is_known = {
        let tabs = context.tabs();
        tabs.shown.contains(&tab) || tabs.current == Some(tab)
    };
    !is_known && context.environment().tab(tab).await.is_none()
}

/// Succeeds if the current tab is the only one that could be meant. The error lists the tabs.
async fn only_tab(
    action: Action,
    pages: &dyn Pages,
    context: &CallContext<'_>,
) -> Result<(), ToolError> {
    let own = context.tabs().current;
    let knows_no_other = context.tabs().shown.iter().all(|tab| Some(*tab) == own);
    if !action.needs_tab()
        && own.is_some()
        && (knows_no_other || context.environment().open_tabs().await.len() == 1)
    {
        return Ok(());
    }
    let tabs = match pages.run(Call::ListTabs(ListTabs {}), context).await? {
        Output::Tabs(list) => list.tabs,
        _ => Vec::new(),
    };
    let tabs: Vec<_> = (tabs.iter().take(MOST_CHOICES))
        .map(|tab| format!("{} {}", tab.tab_id, quoted(&tab.title)))
        .collect();
    Err(ToolError::UnknownTab(tabs.join(", ")))
}

/// `indexed` is the control at the mention's own index, whose name is not the one that it gives.
fn choose(
    action: Action,
    text: &str,
    mention: &Mention,
    indexed: Option<Index>,
    controls: &[Control],
) -> Result<Index, ToolError> {
    let all: Vec<_> = (controls.iter())
        .map(|it| Candidate {
            index: it.index,
            role: &it.role,
            name: &it.name,
            context: &it.context,
        })
        .collect();
    let mut best = mention.best(action, &all);
    match (indexed, best.as_slice()) {
        (Some(index), _) if best.is_empty() || best.iter().any(|it| it.index == index) => {
            return Ok(index);
        }
        (None, [only]) => return Ok(only.index),
        _ => {}
    }
    let text = quoted(&clip(text, 100));
    if best.is_empty() {
        return Err(ToolError::NoSuchControl {
            text,
            choices: listed(&all),
        });
    }
    best.splice(..0, all.into_iter().filter(|it| Some(it.index) == indexed));
    Err(ToolError::SeveralControls {
        text,
        choices: listed(&best),
    })
}

fn listed(choices: &[Candidate]) -> String {
    let line = |it: &Candidate| {
        let row =
            (!it.context.is_empty()).then(|| format!(" in {}", quoted(&clip(it.context, 80))));
        format!(
            "\n[{}] {} {}{}",
            it.index,
            it.role,
            quoted(it.name),
            row.unwrap_or_default()
        )
    };
    let mut lines: String = choices.iter().take(MOST_CHOICES).map(line).collect();
    if choices.len() > MOST_CHOICES {
        lines += &format!(
            "\n({} more; browser_get_elements finds one by a query)",
            choices.len() - MOST_CHOICES
        );
    }
    lines
}

fn number(value: &Value) -> Option<i32> {
    let written = || value.as_str()?.trim_matches([' ', '[', ']']).parse().ok();
    value
        .as_i64()
        .and_then(|it| it.try_into().ok())
        .or_else(written)
}
