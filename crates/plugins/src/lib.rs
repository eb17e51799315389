//! Finds plugins, keeps them loaded, and runs each in a Node process of its own.
//!
//! Invariants: nothing of a project is read or run until its folder is trusted; whatever a plugin
//! does costs at most the call that it is answering; no process outlives the station; and a
//! plugin's environment holds none of the station's keys.

mod catalog;
mod channel;
mod code;
mod config;
mod digest;
mod discovery;
mod embedded;
mod error;
mod handler;
mod host;
pub mod json_file;
mod launcher;
mod loaded;
mod manifest;
mod node;
mod plugin;
pub mod private;
mod process;
mod receipt;
mod saving;
mod scaffold;
mod schema;
mod scripts;
mod servers;
mod snapshot;
mod trust;
mod worker;
mod workflow_run;

pub use catalog::Catalog;
pub use channel::{Channel, ChannelMessage, ChannelOptions, ChannelSpec, Incoming};
pub use config::{Config, DEFAULT_CALL_LIMIT, DEFAULT_LOAD_LIMIT};
pub use digest::digest;
pub use error::{Fault, HostError};
pub use handler::{Execute, Provider};
pub use host::Host;
pub use launcher::{inherited_env, path_with};
pub use loaded::Wanted;
pub use node::Node;
pub use process::{Group, read_output};
pub use receipt::{Receipt, Refusal};
pub use scaffold::{ScaffoldError, scaffold};
pub use schema::InputSchema;
pub use servers::{SERVED_PREFIX, Served, ToolServers};
pub use trust::Trust;
pub use workflow_run::RunError;
