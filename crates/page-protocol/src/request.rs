//! What the extension asks of a document.

use actions::parameters::Direction;
use serde::Serialize;
use ts_rs::TS;

use crate::{
    input::{Expected, Input, Move, Tabbing},
    reply::Point,
    webmcp::ToolInput,
};

#[derive(Debug, Serialize, TS)]
pub struct Envelope<'a> {
    /// In milliseconds since the epoch. A request that is seen later does nothing.
    pub deadline: f64,
    pub request: &'a Request<'a>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Request<'a> {
    Hello,
    Announce {
        round: f64,
    },
    Heard {
        round: f64,
    },
    Occupants {
        id: u32,
    },
    Scan {
        query: Option<&'a str>,
    },
    Look {
        bytes: usize,
    },
    ScanRest {
        scan: u32,
    },
    Describe {
        scan: u32,
        from: usize,
        to: usize,
        bytes: usize,
        /// Also describes each control as release 0.1 did.
        former: bool,
    },
    Nature {
        element: Expected<'a>,
        wanted: &'a [String],
    },
    Read,
    Focused,
    Aim {
        element: Expected<'a>,
        purpose: Purpose,
    },
    Locate {
        point: Point,
        /// A point outside the viewport means the nearest one in it.
        clamp: bool,
    },
    Layout,
    Through {
        id: u32,
        points: &'a [Point],
    },
    Highlight {
        id: u32,
    },
    /// The form that this control may send, if there is one.
    Form {
        id: u32,
    },
    /// Fails if that form no longer holds what it did.
    SameForm {
        id: u32,
    },
    Watch,
    /// Gives the document's remarks, and has it follow the work that the next input begins.
    Attend,
    Remarks,
    Activity,
    Changes,
    /// Those raised since the input began, for an action that has failed and so has no outcome.
    Dialogs,
    /// Each is told once.
    Downloads {
        max_bytes: usize,
    },
    Hover {
        element: Expected<'a>,
    },
    Scroll {
        element: Option<Expected<'a>>,
        direction: Direction,
    },
    /// Ends once the document has drawn a frame, or cannot.
    Drawn,
    /// When the user last pressed a button or a key in it, in epoch milliseconds.
    Touched,
    /// Where the last scroll stands, once its list has had time to grow.
    Remeasure,
    Perform(Input<'a>),
    /// Those that the page declares through WebMCP.
    Tools,
    RunTool(ToolInput<'a>),
    PassFocus(Tabbing),
    /// Ends a drag that a permit began and that is being held.
    LetGo {
        dropped: bool,
    },
    Traverse(Move),
    Resume {
        /// The answer, if the script paused to ask about an option.
        allowed: bool,
    },
    Release,
}

/// What an element has to be fit for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// Nothing yet: it only has to be the element that was listed.
    Inspect,
    Hover,
    Click,
    Type,
    Fill,
    Press,
    Upload,
}
