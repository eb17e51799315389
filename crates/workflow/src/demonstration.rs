//! Turns what the user does by hand into the calls that would do the same.

use std::collections::{HashMap, HashSet};

use actions::{
    Action, Host, Output, TabId,
    deed::{Act, Deed, Handled},
    outline::{Lines, quoted},
    output::{ControlName, ControlState, Outcome, PageOutline, TabInfo, TabList},
};
use serde_json::{Value, json};

use crate::{Performed, Recording, secret};

/// Far more than a workflow can hold, so that saving names the limit.
const MAX_CALLS: usize = 1_000;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Demonstration {
    calls: Vec<Performed>,
    /// Those that were open when it began.
    old_tabs: HashSet<TabId>,
    tabs: HashMap<TabId, Tab>,
    /// The control of the last call.
    last: Option<Handled>,
    /// How many deeds no step can repeat.
    pub left_out: usize,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Tab {
    url: String,
    /// A call has been made in it.
    is_used: bool,
    is_leaving: bool,
    /// The position of the call that opened it.
    opened_by: Option<usize>,
    /// Where the user has taken it by the browser's own controls, since its last call.
    taken_to: Option<String>,
}

impl Demonstration {
    pub fn new(open: impl IntoIterator<Item = TabId>) -> Self {
        Self {
            old_tabs: open.into_iter().collect(),
            ..Self::default()
        }
    }

    /// `None` while nothing has been done.
    pub fn recording(&self) -> Option<Recording> {
        Recording::of(&self.calls)
    }

    pub fn note(&mut self, id: TabId, deed: Deed) {
        let is_new = !self.old_tabs.contains(&id) && !self.tabs.contains_key(&id);
        let last = self.calls.len().checked_sub(1);
        let tab = self.tabs.entry(id).or_default();
        if deed.is_top {
            tab.url.clone_from(&deed.url);
        }
        match deed.act {
            Act::Arrive { .. } | Act::Leave | Act::Traverse if !deed.is_top => {}
            Act::Arrive { is_first: true, .. } if is_new => {
                (tab.opened_by, tab.taken_to) = (last, Some(deed.url));
            }
            Act::Arrive { is_referred, .. } => {
                let is_led = std::mem::take(&mut tab.is_leaving) || is_referred;
                if !is_led {
                    tab.taken_to = Some(deed.url);
                }
            }
            Act::Leave => tab.is_leaving = true,
            Act::Traverse => tab.taken_to = Some(deed.url),
            Act::Other => self.left_out += 1,
            Act::Invalid => self.add_to_answer(&["The form is not valid.".into()], false),
            Act::Answer { question, answer } => self.answer(&question, answer),
            Act::Double => self.join_clicks(),
            _ if self.calls.len() < MAX_CALLS => {
                tab.is_leaving = false;
                self.act(id, deed);
            }
            _ => {}
        }
    }

    fn act(
        &mut self,
        tab: TabId,
        Deed {
            url, act, control, ..
        }: Deed,
    ) {
        let is_same = |last: &Handled| {
            control
                .as_ref()
                .is_some_and(|it| (it.id, &it.name) == (last.id, &last.name))
        };
        let is_here = (self.calls.last()).is_some_and(|it| it.input["tab_id"] == json!(tab));
        let has_stayed = self.tabs.get(&tab).is_some_and(|it| it.taken_to.is_none());
        let goes_on = is_here && has_stayed && self.last.as_ref().is_some_and(is_same);
        if let Some(last) = self.calls.last_mut().filter(|_| is_here) {
            let is_typing =
                last.capability == Action::Type.name() && last.input["press_enter"].is_null();
            let is_click = last.capability == Action::Click.name();
            match &act {
                Act::Type { .. } if goes_on && (is_typing || is_click) => _ = self.calls.pop(),
                Act::Press { key } if goes_on && is_typing && key == "Enter" => {
                    return last.input["press_enter"] = true.into();
                }
                // The file input is hidden, and the last click opened its picker.
                Act::Upload { files } if control.is_none() && is_click => {
                    last.capability = Action::Upload.name().into();
                    return last.input["file"] = json!(files);
                }
                _ => {}
            }
        }
        let Some(control) = control else {
            return self.left_out += 1;
        };
        self.note_answer(&control);
        self.turn_to(tab);
        let mut outcome = Outcome {
            target: Some(name_of(&control)),
            host: Host::of_url(&url),
            ..Outcome::default()
        };
        let (action, mut input) = match act {
            Act::Click {
                checked,
                point,
                is_right,
                modifiers,
            } => {
                outcome.state = ControlState {
                    checked,
                    ..ControlState::default()
                };
                let (button, modifiers) = (
                    is_right.then_some("right"),
                    Some(modifiers).filter(|it| !it.is_empty()),
                );
                let [x, y] = point.map_or([None; 2], |it| it.map(Some));
                (
                    Action::Click,
                    json!({ "x": x, "y": y, "button": button, "modifiers": modifiers }),
                )
            }
            Act::Hover => (Action::Hover, json!({})),
            Act::Type { text } => (Action::Type, json!({ "text": text })),
            Act::Select { options } => (Action::Select, json!({ "options": options })),
            Act::Press { key } => (Action::PressKey, json!({ "key": key })),
            Act::Upload { files } => (Action::Upload, json!({ "file": files })),
            Act::Drag { to } => {
                outcome.to_target = Some(name_of(&to));
                (
                    Action::Drag,
                    json!({ "to_index": to.id, "to_target": { "unique": to.unique } }),
                )
            }
            _ => return,
        };
        if input["x"].is_null() {
            input["index"] = control.id.into();
        }
        input["target"] = json!({ "unique": control.unique });
        input["tab_id"] = json!(tab);
        self.push(action, input, outcome.into());
        self.last = Some(control);
    }

    fn push(&mut self, action: Action, input: Value, output: Output) {
        let capability = action.name().to_owned();
        self.calls.push(Performed {
            capability,
            input,
            output,
        });
    }

    /// Adds the calls that lead to the page where the user now acts. Mere glances leave no step.
    fn turn_to(&mut self, id: TabId) {
        let is_start = self.calls.is_empty();
        let tab = self.tabs.entry(id).or_default();
        let (was_used, taken_to) = (
            std::mem::replace(&mut tab.is_used, true),
            tab.taken_to.take(),
        );
        let (url, opened_by) = (tab.url.clone(), tab.opened_by);
        let page = |url: &str, tab_id| {
            Output::Outline(PageOutline {
                tab_id,
                url: url.to_owned(),
                ..PageOutline::default()
            })
        };
        let info = TabInfo {
            tab_id: id,
            url: url.clone(),
            active: is_start,
            ..TabInfo::default()
        };
        let opener = opened_by.and_then(|at| self.calls.get_mut(at));
        match (opener.map(|it| &mut it.output), taken_to) {
            (_, Some(url)) if was_used => {
                self.push(
                    Action::Navigate,
                    json!({ "url": url, "tab_id": id }),
                    page(&url, None),
                );
            }
            _ if was_used => {}
            (Some(Output::Outcome(outcome)), _) if outcome.new_tab.is_none() => {
                outcome.new_tab = Some(info)
            }
            (_, taken_to) if !is_start && !self.old_tabs.contains(&id) => {
                let url = taken_to.unwrap_or(url);
                self.push(Action::OpenTab, json!({ "url": url }), page(&url, Some(id)));
            }
            _ => {
                let list = TabList {
                    tabs: vec![info],
                    not_listed: None,
                };
                self.push(Action::ListTabs, json!({}), Output::Tabs(list));
                self.push(
                    Action::GetElements,
                    json!({ "tab_id": id }),
                    page(&url, None),
                );
            }
        }
    }

    /// What the page has come to show since the last call is that call's outcome.
    fn note_answer(&mut self, now: &Handled) {
        let Some(before) = &self.last else {
            return;
        };
        let new = now.texts.iter().filter(|it| !before.texts.contains(it));
        let has_new_field = now.fields.iter().any(|it| !before.fields.contains(it));
        self.add_to_answer(&Vec::from_iter(new.cloned()), has_new_field);
    }

    fn add_to_answer(&mut self, texts: &[String], has_new_field: bool) {
        if let Some(Output::Outcome(outcome)) = self.calls.last_mut().map(|it| &mut it.output) {
            let Lines(lines) = outcome.elements.get_or_insert_default();
            lines.extend(texts.iter().map(|it| format!("text {}\n", quoted(it))));
            lines.extend(has_new_field.then_some("[0] field\n"));
        }
    }

    fn answer(&mut self, question: &str, answer: Option<String>) {
        let Some(mut last) = self.calls.pop() else {
            return;
        };
        // Only a key of its own can accept a question.
        if let Some(input) = last.input.as_object_mut()
            && input.shift_remove("press_enter").is_some()
        {
            self.calls.push(last.clone());
            last.capability = Action::PressKey.name().into();
            (last.input["text"], last.input["key"]) = (Value::Null, "Enter".into());
        }
        let may_ask = [Action::Click, Action::Select, Action::PressKey].map(Action::name);
        match answer {
            _ if !may_ask.contains(&last.capability.as_str()) => {}
            Some(text) if text != "true" && secret::is_label(question) => {
                last.input["accept_dialog"] = secret::HIDDEN.into();
            }
            Some(text) => last.input["accept_dialog"] = text.into(),
            // The user thought better of it.
            None => return self.last = None,
        }
        self.calls.push(last);
    }

    fn join_clicks(&mut self) {
        if let [.., first, second] = &mut self.calls[..]
            && first.capability == Action::Click.name()
            && (&first.capability, &first.input) == (&second.capability, &second.input)
            && second
                .output
                .outcome()
                .is_some_and(|it| it.state.checked.is_none())
        {
            first.input["count"] = 2.into();
            self.calls.pop();
        }
    }
}

fn name_of(control: &Handled) -> ControlName {
    ControlName {
        role: control.role.clone(),
        name: control.name.clone(),
        context: control.context.clone(),
        secret: control.secret,
    }
}
