//! What the user did in a page, as the recorder tells it. No value of a secret field is in it.

use serde::Deserialize;
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Deed {
    /// An address on the site of its document.
    pub url: String,
    pub is_top: bool,
    pub act: Act,
    pub control: Option<Handled>,
}

/// A control, as it was before the user touched it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, TS)]
#[serde(default)]
pub struct Handled {
    /// Its number in its document.
    pub id: u32,
    pub role: String,
    pub name: String,
    pub context: String,
    pub unique: bool,
    pub secret: bool,
    /// The document's short texts and the names of its fields, which show how it took the last deed.
    pub texts: Vec<String>,
    pub fields: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Act {
    /// The recorder has come into a document.
    Arrive {
        /// Another page led to it.
        is_referred: bool,
        /// Its tab has shown nothing else.
        is_first: bool,
    },
    /// The page itself has set out for another.
    Leave,
    /// The user went back or forward within one document.
    Traverse,
    Click {
        checked: Option<bool>,
        /// On a canvas.
        point: Option<[f64; 2]>,
        is_right: bool,
        modifiers: Vec<String>,
    },
    /// The last two clicks were a double one.
    Double,
    Hover,
    Type {
        text: String,
    },
    Select {
        options: Vec<String>,
    },
    Press {
        key: String,
    },
    Drag {
        to: Box<Handled>,
    },
    Upload {
        files: Vec<String>,
    },
    /// To a `confirm` or a `prompt`. `None` dismisses it.
    Answer {
        question: String,
        answer: Option<String>,
    },
    /// The browser kept a form from being sent.
    Invalid,
    /// Something that no step can repeat.
    Other,
}
