//! What a model means when it gives a value to a control by an action meant for another kind.
//! This is settled before the gate, which then rules on what will really be done.

use actions::{Index, TabId, outline::Entry, parameters::FieldValue};
use page_protocol::{Fault, Nature, Request};

use crate::{
    aim::expect,
    error::{ActionError, PageError},
    executor::Executor,
};

const TAKE_TEXT: [&str; 4] = ["textbox", "searchbox", "spinbutton", "slider"];
const ON: [&str; 8] = [
    "true", "yes", "on", "checked", "check", "selected", "enabled", "1",
];
const OFF: [&str; 8] = [
    "false",
    "no",
    "off",
    "unchecked",
    "uncheck",
    "disabled",
    "0",
    "",
];
const MAX_OFFERED: usize = 40;

pub enum Meaning {
    AsAsked,
    /// Choose these in a dropdown. Each is its option's label, where that is known yet.
    Choose(Vec<String>),
    /// Click the choice that the value names: the control itself, or one beside it.
    Click(Index),
    /// Set these checkboxes, radio buttons or switches.
    Tick(Vec<FieldValue>),
}

impl Executor<'_> {
    pub async fn meaning(
        &self,
        index: Index,
        tab: Option<TabId>,
        values: &[String],
    ) -> Result<Meaning, ActionError> {
        let listed = self.resolve(index, tab).await?;
        if TAKE_TEXT.contains(&listed.role.as_str()) {
            return Ok(Meaning::AsAsked);
        }
        let document = &listed.element.document;
        let request = Request::Nature {
            element: expect(&listed),
            wanted: values,
        };
        let peers = match document.call(&request).await {
            Ok(Nature::Toggle { peers }) => peers,
            Ok(Nature::Dropdown { labels }) => {
                // The rest are the caller's own words, which must not pass for the page's.
                (labels.iter().filter(|it| !values.contains(it)))
                    .for_each(|it| self.saw(&document.host, it));
                return Ok(Meaning::Choose(labels));
            }
            Ok(Nature::Choice { peers }) => {
                let choice = match values {
                    [only] if is_same(only, &listed.name) => Some(index),
                    [only] => {
                        sole(&peers, only).and_then(|peer| self.index_of(document.clone(), peer))
                    }
                    _ => None,
                };
                return Ok(choice.map_or(Meaning::AsAsked, Meaning::Click));
            }
            Err(error @ ActionError::Page(PageError::Blocked)) => return Err(error),
            // Aiming waits for a control that is being redrawn, and reports one that is gone.
            _ => return Ok(Meaning::AsAsked),
        };
        let tick = |index, state: bool| FieldValue {
            index,
            value: state.to_string(),
        };
        let is_radio = listed.role.ends_with("radio");
        if is_radio && values.len() > 1 {
            return Err(Fault::SingleChoice.into());
        }
        let mut ticks = Vec::new();
        for value in values {
            let is_one_of = |words: &[&str]| {
                values.len() == 1 && words.contains(&value.trim().to_lowercase().as_str())
            };
            ticks.push(match sole(&peers, value) {
                _ if is_same(&listed.name, value) => tick(index, true),
                Some(peer) => tick(
                    self.index_of(document.clone(), peer).ok_or(Fault::Gone)?,
                    true,
                ),
                _ if is_one_of(&ON) => tick(index, true),
                _ if is_one_of(&OFF) => tick(index, false),
                _ => {
                    let names = [&listed.name]
                        .into_iter()
                        .chain(peers.iter().map(|it| &it.name));
                    let states = ["true", "false"].into_iter().filter(|_| !is_radio);
                    let offered = states.chain(names.map(String::as_str)).take(MAX_OFFERED);
                    let error = Fault::NoSuchOption {
                        wanted: value.clone(),
                        offered: offered.map(str::to_owned).collect(),
                    }
                    .into();
                    self.saw_in(&error, &listed.element);
                    return Err(error);
                }
            });
        }
        if ticks.is_empty() {
            let expected = "one option: true, false or a choice's name".to_owned();
            return Err(Fault::BadFormat { expected }.into());
        }
        Ok(Meaning::Tick(ticks))
    }
}

/// The peer of that name, if there is just one.
fn sole<'e>(peers: &'e [Entry], name: &str) -> Option<&'e Entry> {
    let mut named = peers.iter().filter(|peer| is_same(&peer.name, name));
    named.next().filter(|_| named.next().is_none())
}

fn is_same(name: &str, value: &str) -> bool {
    !name.is_empty() && name.trim().to_lowercase() == value.trim().to_lowercase()
}
