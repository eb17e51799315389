//! The side panel.

fn main() {}
