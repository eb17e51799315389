//! Every word of the panel, in English and Chinese.

mod cards;
mod composer;
mod frame;
mod steps;
mod thread;
mod workflows;

pub use self::{cards::*, composer::*, frame::*, steps::*, thread::*, workflows::*};
