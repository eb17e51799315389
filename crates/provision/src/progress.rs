//! Telling the user what is going on, or a log while this thread runs a job.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use crate::files;

thread_local! {
    static LOG: RefCell<Option<PathBuf>> = const { RefCell::new(None) };
}

/// The file for this thread's output, while it runs a job.
pub fn log() -> Option<PathBuf> {
    LOG.with_borrow(Clone::clone)
}

pub fn with_log<T>(log: PathBuf, job: impl FnOnce() -> T) -> T {
    LOG.set(Some(log));
    let outcome = job();
    LOG.set(None);
    outcome
}

pub fn step(what: impl Display) {
    match log().and_then(|log| files::append_to(&log).ok()) {
        Some(mut log) => drop(writeln!(log, "{what}")),
        None => note(format_args!("==> {what}")),
    }
}

/// Unlike `eprintln!`, it does not panic on a closed pipe.
pub fn note(what: impl Display) {
    let _ = writeln!(io::stderr(), "{what}");
}
