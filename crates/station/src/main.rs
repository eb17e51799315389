//! The local station.

fn main() {}
