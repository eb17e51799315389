//! How often a growing answer is redrawn.
//!
//! A frame costs the browser far more than the parse behind it, and more as the answer grows: it
//! paints several screens of content, and lays out a whole table, list or paragraph again when its
//! end changes. Resting in proportion to length keeps the cost per second level.

use std::time::Duration;

/// Any shorter rest would be over by the next frame or so.
const SHORTEST: Duration = Duration::from_millis(30);

/// How long to gather text for the next [`View::update`](crate::View::update) of an answer that
/// has `bytes` so far; `None` for one frame. At its longest it still reads as flowing text.
pub fn update_interval(bytes: usize) -> Option<Duration> {
    in_proportion(bytes, 14, 200)
}

/// How long a view leaves the page alone after extending a block of `bytes`.
pub(crate) fn rest_in_block(bytes: usize) -> Option<Duration> {
    in_proportion(bytes, 6, 600)
}

/// How much of a backlog to take next, after `bytes` of it took `frame` to draw.
pub(crate) fn next_stride(bytes: usize, frame: Duration) -> usize {
    match frame.as_millis() {
        ..8 => bytes + bytes / 4,
        8..12 => bytes,
        // Well short of a long task, because a collection of garbage may fall into any frame.
        12.. => bytes / 2,
    }
}

fn in_proportion(bytes: usize, ms_per_kb: u64, most_ms: u64) -> Option<Duration> {
    let rest = Duration::from_millis(((bytes >> 10) as u64 * ms_per_kb).min(most_ms));
    (rest >= SHORTEST).then_some(rest)
}
