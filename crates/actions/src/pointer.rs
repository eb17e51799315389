//! How a click is made: with which button, how often, and with which keys held.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ArgumentError, parameters::Click};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, TS,
)]
pub enum Modifier {
    Control,
    Alt,
    Shift,
    Meta,
}

/// The default is a plain click.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Clicking {
    pub button: Button,
    pub double: bool,
    pub modifiers: BTreeSet<Modifier>,
}

impl TryFrom<&Click> for Clicking {
    type Error = ArgumentError;

    fn try_from(call: &Click) -> Result<Self, ArgumentError> {
        let button = call.button.unwrap_or_default();
        let double = match (call.count.unwrap_or(1), button) {
            (1, _) => false,
            (2, Button::Left) => true,
            (_, Button::Left) => return Err(ArgumentError::invalid("count", "1 or 2")),
            _ => return Err(ArgumentError::invalid("count", "1 with this button")),
        };
        let modifiers = call.modifiers.iter().flatten().copied().collect();
        Ok(Self {
            button,
            double,
            modifiers,
        })
    }
}
