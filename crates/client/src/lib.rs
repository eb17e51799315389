//! Stored state and authenticated requests, for the extension's pages.
