//! The rules of `actions`, through its public interface.
#![cfg(test)]

mod carried_text;
mod files;
mod formats;
mod gate;
mod permits;
mod policy;
mod table;
