//! Workflows in the panel: their commands, their cards, and saving an answer as one.

pub mod card;
pub mod command;
mod failure;
mod form;
pub mod save;
mod step_list;
