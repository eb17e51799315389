//! Renders an answer's Markdown into the DOM while it streams.
//!
//! An answer is data. It becomes a typed [`tree`] and then text nodes and fixed elements, never
//! `innerHTML`, and showing it fetches nothing from any origin but its station's. Only the `dom`
//! module touches the browser; parsing and streaming are pure and tested natively.

mod dom;
mod fence;
mod host;
mod mend;
mod mirror;
mod pace;
mod parse;
mod plain;
mod stream;
pub mod tree;
mod window;

pub use dom::{View, is_inert_image};
pub use host::{Host, Word};
pub use pace::update_interval;
pub use parse::parse;
pub use plain::plain;
