//! A conversation as plain state: what a turn sends, how its stream becomes an answer, and what an
//! answer shows.
//!
//! Invariant: no I/O and no view. An event goes in, and what must be done comes out as data.

pub mod answer;
pub mod artifact;
pub mod away;
mod batch;
pub mod context;
pub mod form;
pub mod hint;
mod inert;
pub mod label;
pub mod mention;
pub mod outbox;
pub mod profile;
pub mod reading;
pub mod recording;
pub mod redo;
pub mod resumption;
pub mod rewrite;
pub mod steering;
pub mod transcript;
pub mod turn;
