//! Settles what a model meant by a control's name, or by a tab that does not exist. The action then
//! runs on the real target, which is the one that the gate sees.

use actions::{
    Index, TabId,
    naming::{Candidate, Mention},
    outline::{clip, quoted},
};
use serde_json::{Map, Value};

use crate::{ActionError, Control, Panel, context::open_tabs, run::Run};

const MOST_CHOICES: usize = 20;

impl<P: Panel> Run<'_, P> {
    /// For each argument that cannot stand as given, its JSON pointer and what is meant.
    pub async fn understand(
        &self,
        action: &str,
        given: &Value,
    ) -> Result<Map<String, Value>, ActionError> {
        let given = actions::respell(action, given);
        let mut resolved = Map::new();
        let mut tab = number(&given["tab_id"]).map(TabId);
        if actions::takes_tab(action) && self.is_made_up(&given["tab_id"]).await {
            tab = self.tab_meant(action, &given).await?;
            resolved.insert("/tab_id".into(), tab.map(|tab| tab.0).into());
        }
        let mut controls = None;
        for pointer in actions::index_pointers(action, &given) {
            let Some(Value::String(text)) = given.pointer(&pointer) else {
                continue;
            };
            if text.trim().is_empty() || number(&text.as_str().into()).is_some() {
                continue;
            }
            let mention = Mention::new(text);
            let listed = mention
                .index
                .and_then(|index| Some((index, self.listed(index).ok()?)));
            let index = match listed {
                Some((index, it)) if mention.agrees_with(&it.role, &it.name) => index,
                _ => {
                    let controls = match &controls {
                        Some(controls) => controls,
                        None => controls.insert(self.controls(tab, None).await?),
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
        Ok(resolved)
    }

    /// A tab that the model was shown and that has closed since is no slip, and gets its own error.
    async fn is_made_up(&self, given: &Value) -> bool {
        match number(given).map(TabId) {
            Some(tab)
                if self.memory().shown_tabs.contains(&tab) || self.agent.tab() == Some(tab) =>
            {
                false
            }
            Some(tab) => chrome::tabs::get(tab.0).await.is_err(),
            None => given.as_str().is_some_and(|text| !text.trim().is_empty()),
        }
    }

    /// `None` for the turn's own tab.
    async fn tab_meant(&self, action: &str, given: &Value) -> Result<Option<TabId>, ActionError> {
        let pointers = actions::index_pointers(action, given);
        let index = pointers
            .iter()
            .find_map(|pointer| number(given.pointer(pointer)?));
        if let Some(listed) = index.and_then(|index| self.listed(Index(index.unsigned_abs())).ok())
        {
            return Ok(Some(listed.element.document.tab));
        }
        let own = self.agent.tab();
        let knows_no_other = self.memory().shown_tabs.iter().all(|tab| Some(*tab) == own);
        let takes_any_tab = !matches!(action, "browser_switch_tab" | "browser_close_tab");
        if takes_any_tab && own.is_some() && (knows_no_other || open_tabs().await.len() == 1) {
            return Ok(None);
        }
        let listed = self.list_tabs().await?;
        let tabs = listed["tabs"]
            .as_array()
            .into_iter()
            .flatten()
            .take(MOST_CHOICES);
        let tabs: Vec<_> = tabs
            .map(|tab| format!("{} {}", tab["tab_id"], tab["title"]))
            .collect();
        Err(ActionError::UnknownTab(tabs.join(", ")))
    }
}

/// `indexed` is the control at the mention's own index, whose name is not the one that it gives.
fn choose(
    action: &str,
    text: &str,
    mention: &Mention,
    indexed: Option<Index>,
    controls: &[Control],
) -> Result<Index, ActionError> {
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
        return Err(ActionError::NoSuchControl {
            text,
            choices: listed(&all),
        });
    }
    best.splice(..0, all.into_iter().filter(|it| Some(it.index) == indexed));
    Err(ActionError::SeveralControls {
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
