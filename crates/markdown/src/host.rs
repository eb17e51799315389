//! What the renderer needs from the page that shows it.

use std::pin::Pin;

/// The page around a [`View`](crate::View).
pub trait Host {
    /// A label in the user's language.
    fn word(&self, word: Word) -> String;

    /// Whether a confirm block can still be answered. One in an earlier answer cannot.
    fn awaits_reply(&self) -> bool;

    /// Sends a confirm button's value as the next user message.
    fn reply(&self, text: String);

    /// The origin that relative addresses in the answer belong to.
    fn station_origin(&self) -> String;

    /// Fetches a path on the station. It begins with exactly one `/` and may have a query.
    fn fetch(&self, path: String) -> Pin<Box<dyn Future<Output = Option<web_sys::Blob>>>>;
}

/// A label that the renderer shows, with its English wording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// "Code"
    Code,
    /// "Copy"
    Copy,
    /// "Copied"
    Copied,
    /// "Could not copy"
    CopyFailed,
    /// "Table"
    Table,
    /// "Image"
    Image,
    /// "The image is not available."
    ImageUnavailable,
    /// "Done", of a task in a list
    TaskDone,
    /// "Not done"
    TaskOpen,
    /// "Preparing…"
    Preparing,
    /// "Files"
    Files,
    /// "Chart"
    Chart,
    /// "Show data"
    ShowData,
    /// "Search rows"
    SearchRows,
    /// "No matching rows"
    NoRows,
    /// "Export CSV"
    ExportCsv,
    /// "Show more"
    ShowMore,
    /// "Yes"
    Yes,
    /// "No"
    No,
}
