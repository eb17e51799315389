//! The local station: accounts, conversations and an agent loop behind the station protocol.
//!
//! Invariants: it answers only on loopback or at its public address, and never to a web page; every
//! stored row belongs to one account and, but for a team's note, is reached only through it; what it
//! has acknowledged survives a crash; and the model's key appears in no log or reply.

pub mod accounts;
pub mod agent;
pub mod bounded_text;
pub mod channels;
pub mod cli;
pub mod config;
pub mod http;
mod json;
pub mod limits;
pub mod link;
mod listen;
pub mod mcp;
pub mod mcp_servers;
pub mod model;
pub mod model_setup;
mod pairing;
mod plugin_settings;
pub mod private;
pub mod profile;
mod public_url;
pub mod secret;
mod station;
pub mod store;
pub mod tools;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use station::Station;

/// Ignores poisoning: one request's panic must not fail every later one.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
