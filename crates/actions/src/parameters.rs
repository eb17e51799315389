//! Each action's parameters. A field's doc comment is its description for the model.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    ArgumentError, Index, SaveRequest,
    pointer::{Button, Modifier},
};

/// The most characters that one action types.
pub const MAX_TEXT: usize = 100_000;
pub const MAX_URL: usize = 32_000;
pub const MAX_FIELDS: usize = 100;
pub const MAX_FILES: usize = 10;
pub const MAX_PLAN_STEPS: usize = 30;
pub const MAX_SAVE: usize = 20_000;
pub const MAX_WAIT_SECONDS: f64 = 30.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct TabId(pub i32);

impl fmt::Display for TabId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct ListTabs {}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct ReadPage {
    /// A download's name.
    #[schemars(length(max = 500))]
    pub file: Option<String>,
    /// A result's `next_cursor`.
    pub cursor: Option<String>,
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
pub struct GetElements {
    /// Words to find anywhere on the page.
    #[schemars(length(max = 500))]
    pub query: Option<String>,
    /// A result's `next_cursor`.
    pub cursor: Option<String>,
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct Screenshot {
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct Scroll {
    pub direction: Direction,
    pub index: Option<Index>,
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct Wait {
    /// At most 30.
    pub seconds: Option<f64>,
    #[schemars(length(max = 500))]
    pub text: Option<String>,
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
pub struct Click {
    pub index: Option<Index>,
    /// With y, a screenshot's pixel in place of an index.
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub button: Option<Button>,
    /// 2 for a double click.
    pub count: Option<u32>,
    #[schemars(length(max = 4))]
    pub modifiers: Option<Vec<Modifier>>,
    /// `true`, or a prompt's text, to accept the dialog that an outcome quoted.
    #[schemars(length(max = MAX_TEXT))]
    pub accept_dialog: Option<String>,
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct Hover {
    pub index: Index,
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct SwitchTab {
    pub tab_id: TabId,
}

pub type CloseTab = SwitchTab;

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct OpenTab {
    #[schemars(length(max = MAX_URL))]
    pub url: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Traversal {
    Back,
    Forward,
    Reload,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct Navigate {
    #[schemars(length(max = MAX_URL))]
    pub url: Option<String>,
    pub to: Option<Traversal>,
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct Type {
    pub index: Index,
    /// Dates and times are ISO.
    #[schemars(length(max = MAX_TEXT))]
    pub text: String,
    pub press_enter: Option<bool>,
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct Select {
    pub index: Index,
    /// The labels of all that should be chosen.
    #[schemars(length(max = 1000))]
    pub options: Vec<String>,
    #[schemars(length(max = MAX_TEXT))]
    pub accept_dialog: Option<String>,
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct PressKey {
    /// Such as Enter or Control+a.
    #[schemars(length(max = 60))]
    pub key: String,
    pub index: Option<Index>,
    #[schemars(length(max = MAX_TEXT))]
    pub accept_dialog: Option<String>,
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct Drag {
    pub index: Option<Index>,
    pub to_index: Option<Index>,
    /// Pixels to the right, in place of to_index.
    #[schemars(range(min = -10_000))]
    pub by_x: Option<f64>,
    #[schemars(range(min = -10_000))]
    pub by_y: Option<f64>,
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub to_x: Option<f64>,
    pub to_y: Option<f64>,
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct Upload {
    pub index: Index,
    /// Their names.
    #[schemars(length(min = 1, max = MAX_FILES))]
    pub file: Vec<String>,
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct SaveTable {
    #[schemars(length(max = 500))]
    pub file: Option<String>,
    /// Words in it, if there are several.
    #[schemars(length(max = 500))]
    pub table: Option<String>,
    /// Its Next button, to save every page.
    pub index: Option<Index>,
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct FillForm {
    #[schemars(length(min = 1, max = MAX_FIELDS))]
    pub fields: Vec<FieldValue>,
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct FieldValue {
    pub index: Index,
    /// A text, option labels (one a line), or true or false.
    #[schemars(length(max = MAX_TEXT))]
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct HandOver {
    /// What they are to do.
    #[schemars(length(max = 500))]
    pub request: String,
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct Plan {
    #[schemars(length(min = 1, max = MAX_PLAN_STEPS))]
    pub steps: Vec<String>,
    /// How many are done.
    pub done: Option<u32>,
}

impl Plan {
    pub fn done(&self) -> usize {
        self.steps.len().min(self.done.unwrap_or(0) as usize)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SaveMode {
    Create,
    Append,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct Save {
    pub mode: SaveMode,
    #[schemars(length(max = MAX_SAVE))]
    pub content: String,
    /// Required to create.
    #[schemars(length(max = 500))]
    pub title: Option<String>,
    /// Required to append.
    #[schemars(length(max = 500))]
    pub doc_id: Option<String>,
    /// `team` only if the user asks.
    #[serde(default)]
    #[schemars(with = "Option<String>", extend("enum" = ["personal", "team"]))]
    pub scope: protocol::Scope,
}

impl TryFrom<Save> for SaveRequest {
    type Error = ArgumentError;

    fn try_from(save: Save) -> Result<Self, ArgumentError> {
        let required = |field: &str, text: Option<String>| {
            text.filter(|text| !text.trim().is_empty())
                .ok_or_else(|| ArgumentError::Missing(field.to_owned()))
        };
        let (scope, content) = (save.scope, required("content", Some(save.content))?);
        Ok(match save.mode {
            SaveMode::Create => Self::Create {
                scope,
                title: required("title", save.title)?,
                content,
            },
            SaveMode::Append => Self::Append {
                scope,
                doc_id: required("doc_id", save.doc_id)?,
                content,
            },
        })
    }
}
