//! Tab ids do not outlive a run, so a recording names each tab by how the run came to it.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::{Performed, target::FIRST_TAB};

#[derive(Debug, Default)]
pub struct Tabs {
    /// For each tab, the input by which a step names it.
    known: HashMap<u64, Value>,
    /// The tab that actions apply to, unless that is still the first one.
    current: Option<Value>,
}

impl Tabs {
    /// Learns of the tabs that were open already.
    pub fn note_existing(&mut self, call: &Performed) {
        let listed = match call.capability.as_str() {
            "browser_list_tabs" => call.output["tabs"].as_array().map_or(&[][..], |tabs| tabs),
            "browser_switch_tab" => std::slice::from_ref(&call.output),
            _ => &[],
        };
        for tab in listed {
            let is_first = tab["active"] == true && self.current.is_none();
            let name = if is_first {
                FIRST_TAB.into()
            } else {
                tab["url"].clone()
            };
            if let Some(id) = tab["tab_id"].as_u64() {
                self.known.entry(id).or_insert(json!({ "tab": name }));
            }
        }
    }

    /// Learns of a tab that the step of this number opened.
    pub fn note_opened(&mut self, call: &Performed, number: usize) {
        let is_open_tab = call.capability == "browser_open_tab";
        let (tab, path) = if is_open_tab {
            (&call.output, "tab_id")
        } else {
            (&call.output["new_tab"], "new_tab.tab_id")
        };
        if let Some(id) = tab["tab_id"].as_u64() {
            let name = json!({ "tab_id": format!("{{{{steps.{number}.json.{path}}}}}") });
            if is_open_tab {
                self.current = Some(name.clone());
            }
            self.known.insert(id, name);
        }
    }

    /// The tab that a call means. One that no result has mentioned is the one it was asked from.
    pub fn named(&self, id: Option<u64>) -> Value {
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
