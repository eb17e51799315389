//! The rules of `actions`, through its public interface.
#![cfg(test)]

mod carried_text;
mod false_alarms;
mod files;
mod formats;
mod gate;
mod permits;
mod policy;
mod table;
mod task;
mod unattended;
