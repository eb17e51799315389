//! Reads and operates tabs.
