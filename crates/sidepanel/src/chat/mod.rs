//! One conversation: its state, and the work that changes it. No view is here.

mod calls;
pub mod draft;
pub mod entry;
mod hint;
mod jobs;
pub mod menu_request;
mod pending;
pub mod replay;
mod resume;
pub mod rewind;
pub mod state;
mod stream;
mod turn;
