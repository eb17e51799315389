//! Ctrl-C. It becomes an error at the next wait, and unwinding then stops what was started.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use crate::error::{Result, fail};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// For the program's own handler of signals to set.
pub fn flag() -> Arc<AtomicBool> {
    Arc::clone(&REQUESTED)
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

pub fn check() -> Result {
    if requested() { fail("stopped") } else { Ok(()) }
}

/// Asks `ready` until it gives a value or fails, or the user interrupts.
pub fn wait_for<T>(mut ready: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let mut pause = Duration::from_millis(2);
    loop {
        check()?;
        if let Some(value) = ready()? {
            return Ok(value);
        }
        std::thread::sleep(pause);
        pause = Duration::from_millis(100).min(pause * 5 / 4);
    }
}
