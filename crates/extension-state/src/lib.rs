//! What the extension stores, and the rules for changing it: stations and their tokens, site
//! access, prompts and the settings file.
//!
//! Invariants: no I/O. A refreshed pair is stored only if the pair that it replaces is still there.

pub mod address;
pub mod api_error;
pub mod commands;
pub mod host_access;
pub mod instructions;
pub mod prompts;
pub mod refresh;
pub mod registry;
pub mod settings_file;
pub mod site_access;
pub mod stored;
pub mod worker;
