//! Workflows in the panel: their commands, their cards, and saving an answer as one.

mod amending;
pub mod card;
pub mod command;
pub mod failure;
mod form;
pub mod kept;
mod long_text;
pub mod recorder_bar;
pub mod repair;
mod row_file;
mod row_list;
pub mod save;
mod step_list;
