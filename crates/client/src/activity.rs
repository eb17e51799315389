//! The activity log: what the agent did, where, and why it was allowed.

use std::cell::Cell;

use actions::LogEntry;
use serde::{Deserialize, Serialize};
use wasm_bindgen_futures::spawn_local;

use crate::key::Key;

/// Beyond this many records, the oldest go.
pub const MAX_RECORDS: u32 = 500;

/// Oldest first.
pub const LOG: Key<Vec<Record>> = Key::new("activity-log");

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// ISO 8601, in UTC.
    pub time: String,
    #[serde(flatten)]
    pub entry: LogEntry,
}

/// Adds a record, or rewrites the one of the time `replaces`, and returns its time. A log that
/// cannot be written does not stop the action; the failure goes to the console.
pub fn record(entry: LogEntry, replaces: Option<String>) -> String {
    let is_rewrite = replaces.is_some();
    let time = replaces.unwrap_or_else(unused_time);
    let record = Record {
        time: time.clone(),
        entry,
    };
    spawn_local(async move {
        if let Err(error) = LOG
            .push(record, MAX_RECORDS, is_rewrite.then_some("time"))
            .await
        {
            web_sys::console::error_1(&format!("The activity log was not written: {error}").into());
        }
    });
    time
}

/// A record is known by its time, so two in one millisecond are moved apart.
fn unused_time() -> String {
    thread_local!(static LAST: Cell<f64> = const { Cell::new(0.0) });
    let now = js_sys::Date::now();
    LAST.set(if (now..now + 1000.0).contains(&LAST.get()) {
        LAST.get() + 1.0
    } else {
        now
    });
    js_sys::Date::new(&LAST.get().into()).to_iso_string().into()
}
