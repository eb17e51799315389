//! The real `bridge-station` binary, over HTTP and from the shell. Only the model is scripted.
//!
//! One test binary, because each would be linked on its own.
#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic,
    reason = "a failure here is a failed test"
)]

mod access;
mod anthropic;
mod cluster;
mod commands;
mod context;
mod durability;
mod harness;
mod history;
mod images;
mod knowledge;
mod limits;
mod load;
mod model_setup;
mod pairing;
mod quirks;
mod recordings;
mod redoing;
mod replay;
mod responses;
mod services;
mod sight;
mod small_models;
mod steering;
mod team;
mod tool_calls;
mod turns;
