//! Typed bindings for the `chrome.*` calls in use.
//!
//! Invariant: a binding holds no logic. It converts arguments, makes one call and converts the result.

pub mod alarms;
pub mod context_menus;
mod error;
mod event;
pub mod i18n;
pub mod json;
pub mod locks;
pub mod notifications;
pub mod permissions;
pub mod port;
pub mod runtime;
pub mod scripting;
pub mod side_panel;
pub mod storage;
pub mod tab_groups;
pub mod tabs;
pub mod timer;
pub mod windows;

pub use error::{ChromeError, QUOTA_EXCEEDED};
pub use event::Listener;
