//! Readies a machine, for `./x` and for `bridge-station start`: finds or fetches a model and Node,
//! and carries the built extension inside the station's program.
//!
//! Invariants: nothing is downloaded without consent, or installed outside the folder that it is
//! given. `./x` compiles this before anything else, so it has almost no dependencies, and reaches
//! the network only through a [`Machine`].

mod consent;
pub mod error;
pub mod execute;
pub mod files;
pub mod interrupt;
mod machine;
pub mod model;
pub mod node;
pub mod payload;
pub mod progress;
pub mod running;

pub use consent::Consent;
pub use machine::Machine;
