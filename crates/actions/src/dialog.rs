//! The native dialogs that an action raises: `alert`, `confirm` and `prompt`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::outline::quoted;

/// How an outcome says what to do about a question that was dismissed.
pub const TO_ACCEPT: &str = "repeat the click, key or choice with accept_dialog: true";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
}

/// One that was raised, and answered in the user's place.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, TS)]
pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
    pub accepted: bool,
}

/// A wish to say yes to the questions that an action raises.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Acceptance {
    /// What the control asked the last time, in order. A card shows them.
    pub messages: Vec<String>,
    /// What a prompt is answered with, in place of its own suggestion.
    pub text: Option<String>,
}

/// The questions that a permit says yes to.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Accepting<'a> {
    /// `None` stands for the first question, whatever it says.
    pub messages: Option<&'a [String]>,
    pub text: Option<&'a str>,
}

impl Acceptance {
    /// `given` is a call's `accept_dialog`.
    pub fn of(given: &str, messages: Vec<String>) -> Option<Self> {
        let text = match given.trim().to_lowercase().as_str() {
            "false" => return None,
            "true" => None,
            _ => Some(given.to_owned()),
        };
        Some(Self { messages, text })
    }
}

/// The messages of those that want an answer.
pub fn questions(dialogs: &[Dialog]) -> Vec<String> {
    let asking = dialogs.iter().filter(|it| it.kind != DialogKind::Alert);
    asking.map(|it| it.message.clone()).collect()
}

/// What an outcome says of them.
pub fn told(dialogs: &[Dialog]) -> Option<String> {
    let sentence = |Dialog {
                        kind,
                        message,
                        accepted,
                    }: &Dialog| {
        let message = quoted(message);
        match (kind, accepted) {
            (DialogKind::Alert, _) => format!("The page said {message}."),
            (_, true) => format!("The page asked {message}, which was accepted."),
            (DialogKind::Confirm, false) => {
                format!("The page asked {message}, which was dismissed. To accept it, {TO_ACCEPT}.")
            }
            (DialogKind::Prompt, false) => format!(
                "The page asked {message}, which was dismissed. To answer it, repeat the click, key or choice with the text as accept_dialog."
            ),
        }
    };
    let sentences: Vec<_> = dialogs.iter().map(sentence).collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}
