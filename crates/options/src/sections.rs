//! The page's sections below the stations, one to a file.

pub mod activity;
pub mod appearance;
pub mod automation;
pub mod instructions;
mod mcp_servers;
pub mod other_agents;
pub mod plugins;
pub mod privacy;
pub mod prompts;
pub mod schedules;
pub mod selection_menu;
pub mod set_aside;
pub mod site_access;
pub mod tasks;
pub mod transfer;
pub mod workflows;
