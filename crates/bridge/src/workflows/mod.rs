//! The panel's side of workflows: what it records, what it stores, and how it replays.

pub mod recording;
pub mod replay;
pub mod saved;
