//! What a document says and does around a step that no model will look at. The `workflow` crate
//! judges it.

use serde::Deserialize;
use ts_rs::TS;

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(default)]
pub struct Remarks {
    /// The HTTP status that the document came with, or 0.
    pub status: u16,
    pub lines: Vec<Remark>,
    /// The names of its fields.
    pub fields: Vec<String>,
    /// Those of them that it marks as invalid.
    pub flagged: Vec<String>,
    /// What they hold, apart from secrets.
    pub values: Vec<String>,
    /// The name of a field that kept its form from being sent, and the browser's reason.
    pub invalid: Option<(String, String)>,
    pub gesture: Gesture,
    /// The status of a request of the step's that failed, or 0 if it got no reply.
    pub failed: Option<u16>,
    pub work: Work,
}

/// A line of a document's text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(default)]
pub struct Remark {
    pub text: String,
    pub tone: Tone,
    pub in_dialog: bool,
    pub in_form: bool,
    /// It is a part of a table or a list.
    pub in_row: bool,
    /// The page has written it since the step began, perhaps in the same words as before.
    pub is_rewritten: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    #[default]
    Plain,
    /// A toast, an alert or a status line.
    Notice,
    Red,
    /// Its markup calls it an error.
    Error,
}

/// What kind of control a step was given to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Gesture {
    /// A field, a toggle or a tab.
    #[default]
    Other,
    Link,
    Button,
    Submit,
}

/// What a step began that has yet to end.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    #[default]
    None,
    /// A timer, a request that only reads, or a control that has been disabled.
    Brief,
    /// The page has put up a sign that it is busy.
    Shown,
    /// A request that writes.
    Sending,
}
