//! What a document answers.

use actions::{Facts, Host, dialog::Dialog, outline::Entry, output::ScrollPosition};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::fault::Fault;

pub type Point = [f64; 2];
/// Left, top, width and height.
pub type Rect = [f64; 4];

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Reply<T> {
    Done(T),
    /// The script has parked its work, and wants `Resume` after this many milliseconds.
    Pause(u32),
    /// It has parked its work before choosing the option of this label, and asks whether it may.
    Choosing(String),
    Fault(Fault),
    TooLarge,
    /// The call had waited behind a dialog until nobody wanted it, so it did nothing.
    Expired,
    Threw(String),
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct Hello {
    pub url: String,
    pub origin: String,
    pub title: String,
    /// The document is still being parsed.
    pub parsing: bool,
    /// Chrome shows it in a viewer that no script can read.
    pub is_pdf: bool,
    /// It can declare tools, which says nothing of whether it does.
    pub has_webmcp: bool,
    /// Stands for the document in messages that pages can see.
    pub token: String,
}

impl Hello {
    /// Blank, `srcdoc` and `blob:` documents have the site of their origin.
    pub fn site(&self) -> Option<(Host, &str)> {
        [&self.url, &self.origin]
            .into_iter()
            .find_map(|url| Some((Host::of_url(url)?, url.as_str())))
    }
}

/// A token that reached this document, and from how many levels down.
#[derive(Debug, Deserialize, TS)]
pub struct Heard {
    pub token: String,
    pub hops: usize,
}

/// The documents that a frame element holds.
#[derive(Debug, Default, Deserialize, TS)]
pub struct Occupants {
    pub tokens: Vec<String>,
    /// The address that the page gave the frame, which may since have gone elsewhere.
    pub source: String,
}

/// A document's controls, which it keeps under a number.
#[derive(Debug, Clone, Copy, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Scan {
    pub scan: u32,
    /// In the order in which they are kept: in view, below, above.
    pub counts: [usize; 3],
    /// On a large page, about how many more there are below and above in rows not yet scanned.
    pub unscanned: Option<[usize; 2]>,
    /// How many controls were left out because a modal covers them.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub behind: usize,
    /// Some of the document's text was left out.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub unread: bool,
}

/// What kind of value a control takes.
#[derive(Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Nature {
    Dropdown {
        /// The wanted values, each by its option's label where that can be told without opening it.
        labels: Vec<String>,
    },
    Toggle {
        /// The other toggles of its group.
        peers: Vec<Entry>,
    },
    /// An option, a tab or a menu's item.
    Choice {
        peers: Vec<Entry>,
    },
    Other,
}

#[derive(Debug, Deserialize, TS)]
pub struct Sighting {
    pub entry: Entry,
    pub facts: Facts,
    /// Its box, to see whether it is moving.
    pub rect: Rect,
    /// Where it shows, in its document's viewport.
    pub points: Vec<Point>,
}

#[derive(Debug, Deserialize, TS)]
pub struct Activity {
    /// Milliseconds since the last change.
    pub idle: f64,
    pub leaving: bool,
}

#[derive(Debug, Deserialize, TS)]
pub struct Changes {
    pub changed: bool,
    /// What differs. Absent when the document has turned into another page.
    pub lines: Option<Scan>,
    /// A pop-up that was blocked after the input was over.
    #[ts(optional)]
    pub opens: Option<String>,
    /// All that were raised since the input began.
    pub dialogs: Vec<Dialog>,
}

/// What the script read back after an input.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct Report {
    /// The control's own state changed, which no observer of the DOM would see.
    #[ts(as = "Option<_>", optional)]
    pub changed: bool,
    pub value: Option<String>,
    pub checked: Option<bool>,
    /// The options of a native list, whose pop-up a click cannot open.
    pub options: Option<Vec<String>>,
    pub limit: Option<Limit>,
    /// A link that should have opened in a new tab, which Chrome may have blocked as a pop-up.
    pub opens: Option<String>,
    /// Those raised so far, in case the page leaves before it is asked for its changes.
    #[ts(as = "Option<_>", optional)]
    pub dialogs: Vec<Dialog>,
    pub handover: Option<Handover>,
    /// What a drag that is being held carries.
    pub dragged: Option<Vec<Dragged>>,
    /// The page took what was dragged in from another document.
    #[ts(as = "Option<_>", optional)]
    pub dropped: bool,
}

/// Where Tab leads, when that is outside the document.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Handover {
    Out,
    Into(Box<Entry>),
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Dragged {
    pub format: String,
    pub data: String,
}

/// What lies at a point.
#[derive(Debug, Deserialize, TS)]
pub struct Located {
    pub entry: Entry,
    pub rect: Rect,
    pub viewport_width: f64,
    /// As it was taken, in whole pixels.
    pub point: Point,
    /// If a frame lies there, the point in its viewport.
    pub in_frame: Option<Point>,
}

/// Where things are in a document's viewport, for a screenshot.
#[derive(Debug, Default, Deserialize, TS)]
pub struct Layout {
    pub size: Point,
    /// Controls, by their numbers.
    pub controls: Vec<(u32, Rect)>,
    pub secrets: Vec<Rect>,
    pub frames: Vec<FrameBox>,
}

#[derive(Debug, Deserialize, TS)]
pub struct FrameBox {
    pub entry: Entry,
    pub rect: Rect,
    /// The box of its viewport. Absent if it is turned or mirrored.
    pub viewport: Option<Rect>,
}

/// Something that a page asked for during an action, and did not go to.
#[derive(Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Requested {
    /// A file that the page made itself. `base64` is absent if it is too large, or was gone at once.
    Made {
        name: String,
        is_too_large: bool,
        media_type: String,
        base64: Option<String>,
    },
    /// A link that says that it is a download.
    Linked { name: String, url: String },
    /// An address whose reply may have been one, and the name of the control that led to it.
    Visited { url: String, control: String },
    /// A form whose reply may have been one.
    Posted,
}

/// Something that the action could not do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    FilePicker,
    SecondClick,
    Canvas,
    /// A point on a canvas was acted on.
    Drawing,
    Popup,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Scrolled {
    Area {
        position: ScrollPosition,
        changed: bool,
    },
    /// What would scroll is in this frame.
    Frame(Box<Entry>),
}
