//! Reads and operates the user's tabs: the executor of every action on them, and the rest of what a
//! session needs from Chrome.
//!
//! Invariants: a write is performed only from a [`actions::Permit`], on the target that the permit
//! holds. The in-page script (`ts/`) collects facts and dispatches events; it is given nothing of
//! value, keeps no timers and starts nothing between calls, so dropping a future stops its action.

mod access;
mod aim;
pub mod attachments;
mod background;
mod browsing;
mod clock;
mod dialogs;
mod document;
mod downloads;
mod dragging;
mod environment;
mod error;
mod executor;
mod fetching;
mod file_reading;
pub mod file_text;
mod filling;
mod frames;
mod injection;
mod lazy;
mod listing;
mod loading;
mod look;
mod meaning;
mod memory;
mod opening;
mod operating;
mod outcome;
mod outlining;
mod page_text;
mod pages;
mod performing;
mod pointing;
mod reading;
pub mod recording;
mod replaying;
mod report;
pub mod saving;
pub mod screenshot;
mod showing;
mod tabbing;
mod tables;
pub mod tabs;
mod uploading;
mod watch;
mod webmcp;
mod yielding;

pub use environment::ChromeEnvironment;
pub use error::PageError;
pub use lazy::load_modules_with;
pub use pages::ChromePages;
