use serde::Deserialize;
use ts_rs::TS;

/// What the in-page script found in its way. Text from the page appears only quoted.
#[derive(Debug, Clone, PartialEq, Deserialize, TS, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Fault {
    #[error(
        "That index is stale, because its element is gone from the page; call browser_get_elements again."
    )]
    Gone,
    #[error(
        "That index is stale, because its element has changed to {role} {name:?}; call browser_get_elements again."
    )]
    Renamed { role: String, name: String },
    #[error(
        "That index is stale, because its row has changed to show something else; call browser_get_elements again."
    )]
    RowReused,
    #[error(
        "The target or its page changed after the action was proposed, so it did not run; call browser_get_elements again."
    )]
    TargetChanged,
    #[error(
        "The element is not visible; open whatever holds it, then call browser_get_elements again."
    )]
    Hidden,
    #[error("The element is disabled; do what the page needs to enable it first.")]
    Disabled,
    #[error("The field is read-only; try clicking it, as it may open a picker.")]
    ReadOnly,
    #[error("The element is covered by {role} {name:?}; close or dismiss that first.")]
    Covered { role: String, name: String },
    #[error(
        "The element ignores the pointer (pointer-events: none), so it is in effect disabled; do what the page needs to enable it first."
    )]
    IgnoresPointer,
    #[error(
        "The element does not take text; use browser_click or browser_select, or choose a textbox."
    )]
    NotEditable,
    #[error(
        "The element offers no options to select; click it, then click the choice that appears."
    )]
    NoOptions,
    #[error(
        "The element was clicked to open it, but no options appeared; the click may have had an effect, so call browser_get_elements."
    )]
    NothingOpened,
    #[error("The field takes {expected}; try again in that form.")]
    BadFormat { expected: String },
    #[error("The field takes at most {most} characters; shorten the text.")]
    TooLong { most: usize },
    #[error(
        "The page did not accept the input, and the control now holds {value:?}; check what it expects."
    )]
    Rejected { value: String },
    #[error(
        "The page moved the focus away, so the text was not typed in full; look at the page again."
    )]
    FocusLost,
    #[error("No single option matches {wanted:?}; choose from {offered:?}.")]
    NoSuchOption {
        wanted: String,
        offered: Vec<String>,
    },
    #[error("The option {name:?} is disabled; choose another.")]
    OptionDisabled { name: String },
    #[error("The option {label:?} was not approved; call again with that whole label.")]
    UnapprovedOption { wanted: String, label: String },
    #[error("This list takes exactly one option; pass one.")]
    SingleChoice,
    #[error("This is a file input; give it a file with browser_upload.")]
    FilePicker,
    #[error(
        "The element opened no file picker when clicked, and takes no dropped file; call browser_get_elements, and choose the upload button or drop zone."
    )]
    TakesNoFile,
    #[error("The field takes one file at a time; pass one.")]
    SingleFile,
    #[error(
        "The page is magnified by a pinch, so no screenshot is taken; ask the user to zoom out."
    )]
    Pinched,
    #[error("The field takes only {accept:?}; ask the user for such a file.")]
    WrongFileType { accept: String },
    #[error(
        "The point is outside the viewport, which is {width} by {height}; scroll, and take a new screenshot."
    )]
    OutOfView { width: u32, height: u32 },
    #[error(
        "The clipboard needs a real key press; use browser_type to enter text, or ask the user."
    )]
    Clipboard,
    #[error("That listing is too old to continue; call browser_get_elements without a cursor.")]
    ListingExpired,
}

impl Fault {
    /// The page's own words in it.
    pub fn quotations(&self) -> &[String] {
        match self {
            Self::Renamed { name: text, .. }
            | Self::Covered { name: text, .. }
            | Self::OptionDisabled { name: text }
            | Self::UnapprovedOption { label: text, .. }
            | Self::WrongFileType { accept: text }
            | Self::Rejected { value: text } => std::slice::from_ref(text),
            Self::NoSuchOption { offered, .. } => offered,
            _ => &[],
        }
    }

    /// Whether it shows that the target is no longer the one that was approved.
    pub fn is_change(&self) -> bool {
        matches!(
            self,
            Self::Gone | Self::Renamed { .. } | Self::RowReused | Self::TargetChanged
        )
    }

    /// Whether a page that is loading or animating often gets over it.
    pub fn may_pass(&self) -> bool {
        matches!(
            self,
            Self::Hidden | Self::Disabled | Self::Covered { .. } | Self::IgnoresPointer
        )
    }
}
