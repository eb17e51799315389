//! Workflows in the panel: their commands, their runs, and saving an answer as one.

mod card;
mod command;
mod form;
mod locate;
mod run;
mod save;
mod setback;
mod step_list;

pub use self::{
    card::RunCard,
    command::{all, open, take_command},
    run::{Replay, Run, run_for_agent},
    save::SaveAsWorkflow,
    setback::Setback,
};
