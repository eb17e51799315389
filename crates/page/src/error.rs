use std::fmt;

use actions::{
    ArgumentError, Index, TabId,
    file::{MAX_FILE_MIB, MAX_UPLOAD_MIB, NoSuchFile},
};
use chrome::ChromeError;
use page_protocol::Fault;
use session::ToolError;

use crate::file_text::NoText;

/// Why a page cannot be reached. `Display` is a sentence for the model.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PageError {
    #[error(
        "The user has not given access to {origin}; ask them to allow it, or go on without that site."
    )]
    NoAccess { origin: String },
    #[error("Chrome protects this page from extensions; open or switch to an http or https page.")]
    Protected,
    #[error("That tab is closed or never existed; call browser_list_tabs for the open ones.")]
    Closed,
    #[error(
        "The page does not answer, because a native dialog (alert, confirm, prompt or leave-page) is open or it is busy; wait and look again, and if that fails too ask the user to answer the dialog."
    )]
    Blocked,
    #[error("The page failed to load; check the address, or reload it with browser_navigate.")]
    NotLoaded,
    #[error(
        "The page is over the limit of 500,000 elements; ask the user for a smaller view of it."
    )]
    TooLarge,
    #[error("The page navigated in the meantime; call browser_get_elements to see the new one.")]
    Replaced,
    #[error("The browser reported {0:?}; look at the page again before retrying.")]
    Failed(String),
}

/// Why an action failed. `Display` is one sentence for the model: the cause and what to try next.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ActionError {
    #[error(transparent)]
    Arguments(#[from] ArgumentError),
    #[error(transparent)]
    Page(#[from] PageError),
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error(transparent)]
    Session(#[from] ToolError),
    #[error(
        "No element has the index {0}; call browser_get_elements and use an index from its result."
    )]
    UnknownIndex(Index),
    #[error(
        "Index {index} belongs to tab {tab}; pass that tab_id, or call browser_get_elements for this tab."
    )]
    OtherTab { index: Index, tab: TabId },
    #[error("That cursor is unknown or its page has changed; call again without a cursor.")]
    UnknownCursor,
    #[error("The tab has no page to go to in that direction; navigate to a URL instead.")]
    NoHistory,
    #[error(transparent)]
    NoSuchFile(#[from] NoSuchFile),
    #[error(transparent)]
    NoText(#[from] NoText),
    #[error(transparent)]
    Unfetched(#[from] Unfetched),
    #[error(
        "These files are over the limit of {MAX_UPLOAD_MIB} MB for one upload; upload fewer at a time."
    )]
    UploadTooLarge,
    #[error(
        "The page shows no table; scroll or wait until it does, or read it with browser_read_page."
    )]
    NoTable,
    #[error("No table holds those words; give some from one of these: {0:?}.")]
    NoSuchTable(Vec<String>),
    #[error(
        "That control does not turn the table's pages; give the index of its Next button, or none."
    )]
    NoPager,
    #[error("The user has not allowed a screenshot; go on with browser_get_elements.")]
    NoCapture,
    #[error("This frame cannot be entered by an extension; ask the user to do this step.")]
    SealedFrame,
    /// The text tells of the dialogs that the action raised before it failed.
    #[error("{1} {0}")]
    AfterDialogs(Fault, String),
    #[error(transparent)]
    Unfilled(Box<Unfilled>),
}

/// Why the file at an address is not at hand.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unfetched {
    #[error("The file is over the limit of {MAX_FILE_MIB} MB, so it cannot be read or uploaded.")]
    TooLarge,
    #[error(
        "The file could not be fetched: its link may work only once, or lead to a site that is not allowed. Ask the user to attach it."
    )]
    Failed,
}

/// A form that was not filled whole. `Display` names the fields that failed, first.
#[derive(Debug, Clone, Default, PartialEq, thiserror::Error)]
pub struct Unfilled {
    pub failed: Vec<(Index, String, ActionError)>,
    pub filled: Vec<Index>,
    /// The page left or stopped answering before their turn.
    pub untried: Vec<Index>,
}

impl fmt::Display for Unfilled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let failures = (self.failed.iter())
            .map(|(index, name, cause)| format!("Field [{index}] {name:?} failed. {cause}"));
        let others = [("Not tried", &self.untried), ("Filled", &self.filled)]
            .into_iter()
            .filter(|(_, indices)| !indices.is_empty())
            .map(|(state, indices)| {
                let indices: Vec<_> = indices.iter().map(|index| format!("[{index}]")).collect();
                format!("{state}: {}.", indices.join(" "))
            });
        f.write_str(&failures.chain(others).collect::<Vec<_>>().join(" "))
    }
}

impl From<ActionError> for ToolError {
    fn from(error: ActionError) -> Self {
        match error {
            ActionError::Session(error) => error,
            ActionError::Arguments(error) => error.into(),
            ActionError::Fault(fault) if fault.is_change() => Self::Stale(fault.to_string()),
            ActionError::Page(PageError::Replaced) => Self::Stale(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<ChromeError> for PageError {
    /// Chrome's errors have no codes, so they are told apart by their wording.
    fn from(ChromeError(message): ChromeError) -> Self {
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
        if says(&["No tab with id", "tab was closed"]) {
            Self::Closed
        } else if says(&["error page"]) {
            Self::NotLoaded
        } else if says(&[
            "No document with id",
            "No frame with id",
            "was removed",
            "is not ready",
        ]) {
            Self::Replaced
        } else if says(&[
            "cannot be scripted",
            "Cannot access a chrome",
            "ExtensionsSettings",
        ]) {
            Self::Protected
        } else if says(&["Cannot access"]) {
            Self::NoAccess {
                origin: "this site".to_owned(),
            }
        } else {
            Self::Failed(message)
        }
    }
}

impl From<ChromeError> for ActionError {
    fn from(error: ChromeError) -> Self {
        Self::Page(error.into())
    }
}

impl From<ActionError> for PageError {
    fn from(error: ActionError) -> Self {
        match error {
            ActionError::Page(error) => error,
            other => Self::Failed(other.to_string()),
        }
    }
}

impl ActionError {
    /// The document that was addressed is no longer in its tab.
    pub(crate) fn is_departure(&self) -> bool {
        use PageError::{Closed, NoAccess, NotLoaded, Protected, Replaced};
        matches!(
            self,
            Self::Page(Closed | NoAccess { .. } | NotLoaded | Protected | Replaced)
        )
    }
}

impl From<wasm_bindgen::JsValue> for ActionError {
    fn from(error: wasm_bindgen::JsValue) -> Self {
        ChromeError::from(error).into()
    }
}
