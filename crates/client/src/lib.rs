//! Stored state and authenticated requests, for the extension's pages and its worker.
//!
//! Invariant: storage is the only truth. Nothing here keeps a token or a setting between calls,
//! and a token is sent only to the origin that it is stored with.

pub mod access;
pub mod accounts;
pub mod activity;
mod api;
pub mod auth;
pub mod clock;
pub mod commands;
mod http;
mod key;
pub mod page_store;
pub mod pairing;
pub mod plugins;
pub mod revocations;
pub mod settings;
pub mod site_file;
pub mod sites;
pub mod stations;
pub mod transfer;
mod turns;
mod worker;

pub use api::Api;
pub use extension_state::api_error::ApiError;
pub use http::Chunks;
pub use key::set_aside;
pub use worker::answer_with;

/// A failure of the browser itself, as opposed to the station or the network.
pub fn browser_fault(fault: impl Into<chrome::ChromeError>) -> ApiError {
    ApiError::Browser(fault.into().0)
}
