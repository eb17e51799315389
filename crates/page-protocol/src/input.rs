//! The parts of a request that change a page. Their fields are private, and each is read from a
//! permit, so nothing but what the gate ruled on can be sent.

use std::collections::BTreeSet;

use actions::{
    Facts, Index, Key, Operation, Permit, Target, Traversal, dialog::Accepting, pointer::Clicking,
};
use serde::Serialize;
use ts_rs::TS;

/// An element, and what it must still be for the call to go ahead.
#[derive(Debug, Clone, Copy, Serialize, TS)]
pub struct Expected<'a> {
    pub id: u32,
    pub role: &'a str,
    pub name: &'a str,
    /// Present once the gate has ruled on them.
    pub facts: Option<&'a Facts>,
}

/// One step of input, on one control.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Input<'a> {
    element: Expected<'a>,
    step: Step<'a>,
    accepting: Option<Accepting<'a>>,
    #[serde(skip)]
    target: &'a Target,
    #[serde(skip)]
    permit: &'a Permit,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Step<'a> {
    Click {
        how: &'a Clicking,
    },
    Type {
        text: &'a str,
        enter: bool,
        keys: Vec<Key>,
    },
    Fill {
        text: &'a str,
        keys: Vec<Key>,
    },
    Select {
        options: &'a [String],
        keys: Vec<Key>,
    },
    Press {
        key: &'a Key,
    },
    Drag {
        to: Expected<'a>,
    },
}

/// A step through the tab's history.
#[derive(Debug, Clone, Copy, Serialize, TS)]
pub struct Move {
    to: Traversal,
}

impl<'a> Input<'a> {
    /// One for each field of a form, one for any other operation on a control, and else none.
    /// `id_of` gives the number that a control has in its document.
    pub fn all_of<E>(
        permit: &'a Permit,
        id_of: impl Fn(Index) -> Result<u32, E>,
    ) -> Result<Vec<Self>, E> {
        let approved = |target: &'a Target| {
            Ok(Expected {
                id: id_of(target.index)?,
                role: &target.role,
                name: &target.name,
                facts: Some(&target.facts),
            })
        };
        let steps = match permit.operation() {
            Operation::Click { target, how, .. } => vec![(target, Step::Click { how })],
            Operation::Type {
                target,
                text,
                press_enter,
            } => {
                vec![(
                    target,
                    Step::Type {
                        text,
                        enter: *press_enter,
                        keys: keys_for(text),
                    },
                )]
            }
            Operation::Select {
                target, options, ..
            } => vec![(
                target,
                Step::Select {
                    options,
                    keys: keys_for(&options.concat()),
                },
            )],
            Operation::PressKey { target, key, .. } => vec![(target, Step::Press { key })],
            Operation::Drag { target, to } => vec![(target, Step::Drag { to: approved(to)? })],
            Operation::FillForm { fields } => (fields.iter())
                .map(|it| {
                    (
                        &it.target,
                        Step::Fill {
                            text: &it.value,
                            keys: keys_for(&it.value),
                        },
                    )
                })
                .collect(),
            _ => Vec::new(),
        };
        let input = |(target, step)| {
            Ok(Self {
                element: approved(target)?,
                step,
                accepting: permit.accepting(),
                target,
                permit,
            })
        };
        steps.into_iter().map(input).collect()
    }

    pub fn element(&self) -> Expected<'a> {
        self.element
    }

    pub fn step(&self) -> &Step<'a> {
        &self.step
    }

    pub fn target(&self) -> &'a Target {
        self.target
    }

    pub fn permit(&self) -> &'a Permit {
        self.permit
    }
}

impl Move {
    pub fn of(permit: &Permit) -> Option<Self> {
        match permit.operation() {
            Operation::Traverse { to, .. } => Some(Self { to: *to }),
            _ => None,
        }
    }
}

/// The keyboard's keys for the characters of a text.
fn keys_for(text: &str) -> Vec<Key> {
    let characters: BTreeSet<_> = text.chars().filter(|c| matches!(c, ' '..='~')).collect();
    characters.into_iter().map(Key::for_character).collect()
}
