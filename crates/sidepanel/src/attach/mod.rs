//! What goes to the model along with a question.

pub mod attachments;
mod files;
pub mod front;
pub mod picture;
pub mod shelf;
pub mod tabs;
