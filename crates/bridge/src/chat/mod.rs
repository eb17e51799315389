//! The rules of a conversation: what a turn sends, how its stream becomes an answer, and what an
//! answer shows.

pub mod answer;
pub mod artifact;
pub mod batch;
pub mod context;
pub mod file_kind;
pub mod form;
pub mod mention;
pub mod redo;
pub mod resumption;
pub mod rewrite;
pub mod transcript;
pub mod turn;
