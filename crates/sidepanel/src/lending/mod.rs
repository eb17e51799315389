//! The plugins and workflows that are offered to the active station.

pub mod offer;
pub mod problems;
