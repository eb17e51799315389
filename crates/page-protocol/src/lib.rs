//! The messages between the extension and its script in a page. `crates/page/ts/protocol.ts` is
//! generated from these types, by the test in `tests/typescript.rs`.
//!
//! Invariant: a request that changes a page can be made only from a [`actions::Permit`].

mod fault;
mod input;
mod reply;
mod request;
mod webmcp;

pub use fault::Fault;
pub use input::{Expected, Input, Move, Step, Tabbing, Uploaded};
pub use reply::{
    Activity, Changes, Dragged, FrameBox, Handover, Heard, Hello, Layout, Limit, Located, Nature,
    Occupants, Point, Rect, Reply, Report, Requested, Scan, Scrolled, Sighting,
};
pub use request::{Envelope, Purpose, Request};
pub use webmcp::{DeclaredTool, ToolEnd, ToolInput};
