//! Tab ids do not outlive a run, so a recording names each tab by how the run came to it.

use std::collections::HashMap;

use actions::{Output, TabId, output::PageOutline};
use serde_json::{Value, json};

use crate::target::FIRST_TAB;

#[derive(Debug, Default)]
pub struct Tabs {
    /// For each tab, the input by which a step names it.
    known: HashMap<TabId, Value>,
    /// The tab that actions apply to, unless that is still the first one.
    current: Option<Value>,
}

impl Tabs {
    /// Learns of a tab that was open already.
    pub fn note_existing(&mut self, id: TabId, url: &str, is_active: bool) {
        let is_first = is_active && self.current.is_none();
        let name = if is_first { FIRST_TAB } else { url };
        self.known.entry(id).or_insert(json!({ "tab": name }));
    }

    /// Learns of a tab that the step of this number opened, and moves to it if the step did.
    pub fn note_opened(&mut self, output: &Output, number: usize) {
        let name = |path| json!({ "tab_id": format!("{{{{steps.{number}.json.{path}}}}}") });
        if let Output::Outline(PageOutline {
            tab_id: Some(id), ..
        }) = output
        {
            self.current = Some(name("tab_id"));
            self.known.insert(*id, name("tab_id"));
        } else if let Some(tab) = output.outcome().and_then(|it| it.new_tab.as_ref()) {
            self.known.insert(tab.tab_id, name("new_tab.tab_id"));
        }
    }

    /// The tab that a call means. One that no result has mentioned is the one it was asked from.
    pub fn named(&self, id: Option<TabId>) -> Value {
        let name = match id {
            Some(id) => self.known.get(&id),
            None => self.current.as_ref(),
        };
        name.cloned().unwrap_or_else(first)
    }

    pub fn switch(&mut self, tab: Value) {
        self.current = Some(tab);
    }

    pub fn close(&mut self, tab: &Value) {
        self.current.take_if(|current| current == tab);
    }
}

pub fn first() -> Value {
    json!({ "tab": FIRST_TAB })
}
