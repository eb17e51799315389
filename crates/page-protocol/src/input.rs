//! The parts of a request that change a page. Their fields are private, and each is read from a
//! permit, so nothing but what the gate ruled on can be sent.

use std::collections::BTreeSet;

use actions::{
    Facts, Index, Key, Operation, Permit, Target, Traversal, dialog::Accepting, file::File,
    pointer::Clicking,
};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Serialize, Serializer};
use ts_rs::TS;

use crate::reply::{Dragged, Point};

/// An element, and what it must still be for the call to go ahead.
#[derive(Debug, Clone, Copy, Serialize, TS)]
pub struct Expected<'a> {
    pub id: u32,
    pub role: &'a str,
    pub name: &'a str,
    /// Present once the gate has ruled on them.
    pub facts: Option<&'a Facts>,
    /// The point on it that is meant.
    pub spot: Option<Point>,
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
    /// The first half of a drag into another document. It moves the pointer this far, and holds.
    Lift {
        by: Point,
    },
    /// The second half, in that other document. `dragged` is absent unless it is HTML's drag-and-drop.
    Receive {
        dragged: Option<&'a [Dragged]>,
    },
    Upload {
        files: Vec<Uploaded<'a>>,
    },
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Uploaded<'a> {
    name: &'a str,
    media_type: &'a str,
    #[serde(serialize_with = "in_base64")]
    #[ts(type = "string")]
    base64: &'a [u8],
}

fn in_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

impl<'a> From<&'a File> for Uploaded<'a> {
    fn from(file: &'a File) -> Self {
        Self {
            name: &file.name,
            media_type: &file.media_type,
            base64: &file.bytes,
        }
    }
}

/// The rest of a press of Tab that has led into another document.
#[derive(Debug, Clone, Copy, Serialize, TS)]
pub struct Tabbing {
    backwards: bool,
    /// The frame that the focus comes out of. Without one, it comes from the document around.
    from: Option<u32>,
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
                spot: target.spot.map(|spot| spot.in_frame),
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
            Operation::Upload { target, files } => {
                let files = files.iter().map(Uploaded::from).collect();
                vec![(target, Step::Upload { files })]
            }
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

    /// The first half of this drag, for one whose ends are in two documents.
    pub fn lift(&self, by: Point) -> Option<Self> {
        matches!(self.step, Step::Drag { .. }).then(|| Self {
            step: Step::Lift { by },
            ..self.clone()
        })
    }

    /// Its second half.
    pub fn receive(&self, dragged: Option<&'a [Dragged]>) -> Option<Self> {
        let (Step::Drag { to: element }, Operation::Drag { to, .. }) =
            (&self.step, self.permit.operation())
        else {
            return None;
        };
        Some(Self {
            element: *element,
            step: Step::Receive { dragged },
            target: to,
            ..self.clone()
        })
    }

    pub fn tabbing(&self, from: Option<u32>) -> Option<Tabbing> {
        match self.step {
            Step::Press { key } if key.name() == "Tab" => Some(Tabbing {
                backwards: key.has_shift(),
                from,
            }),
            _ => None,
        }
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
