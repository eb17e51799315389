//! The extension's rules for stations and conversations.

pub mod address;
pub mod api_error;
pub mod chat;
pub mod host_access;
pub mod lending;
pub mod prompts;
pub mod refresh;
pub mod registry;
pub mod settings_file;
pub mod stored;
pub mod worker;
pub mod workflows;
