#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "a test's own functions may panic too"
)]

mod calls;
mod lenders;
mod offer;
mod rig;
