//! Typed bindings for the `chrome.*` calls in use.
//!
//! Invariant: a binding holds no logic. It converts arguments, makes one call and converts the result.

mod error;

pub use error::ChromeError;
