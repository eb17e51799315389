//! One conversation: its state, and the work that changes it. No view is here.

mod calls;
mod catching_up;
pub mod draft;
mod draft_chips;
mod edit;
pub mod entry;
mod going_on;
mod hint;
mod jobs;
pub mod menu_request;
mod pending;
pub mod replay;
mod resume;
pub mod rewind;
mod rows;
mod running;
pub mod state;
mod stream;
mod turn;
