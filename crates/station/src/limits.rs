//! Every bound that the station enforces. `docs/limits.md` lists them for users.

use std::time::Duration;

pub const MIB: usize = 1024 * 1024;

/// An action's result is echoed as one stream line, so this stays under the client's line limit.
pub const REQUEST_BYTES: usize = 30 * MIB;
/// In a request or a model's event. A parsed value takes up to 180 times the bytes of its text.
pub const JSON_VALUES: usize = 2_000_000;
/// For the routes that need no sign-in.
pub const PUBLIC_REQUEST_BYTES: usize = 16 * 1024;
/// One user message, and one `context_hint`.
pub const MESSAGE_BYTES: usize = 4 * MIB;
pub const UPLOAD_BYTES: usize = 5 * MIB;
pub const IMAGES_PER_MESSAGE: usize = 10;
pub const DOCUMENT_BYTES: usize = 4 * MIB;
pub const TITLE_CHARS: usize = 500;

/// One event of the model's stream.
pub const STREAM_EVENT_BYTES: usize = 8 * MIB;
/// The text, reasoning and tool arguments of one model reply.
pub const REPLY_BYTES: usize = 8 * MIB;
pub const CALLS_PER_STEP: usize = 64;
/// The tool results of one turn, which are all stored with its answer.
pub const TOOL_RESULT_BYTES: usize = 64 * MIB;
pub const CLIENT_ACTIONS: usize = 32;
pub const CLIENT_ACTION_WAIT: Duration = Duration::from_secs(180);

/// How much of a conversation is replayed to the model.
pub const HISTORY_MESSAGES: usize = 1000;
pub const HISTORY_BYTES: usize = 8 * MIB;
pub const HISTORY_IMAGES: usize = 10;
/// The latest answers, whose steps are replayed too.
pub const HISTORY_WORKED_ANSWERS: usize = 10;

/// In the inbox of one channel.
pub const CHANNEL_WAITING_MESSAGES: usize = 1000;
/// How long a redelivered message is recognised.
pub const CHANNEL_RECEIPT_LIFE: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// The words for a size limit that `what` has passed.
pub fn too_large(what: &str, limit: usize) -> String {
    if limit >= MIB {
        format!("{what} is larger than the limit of {} MiB.", limit / MIB)
    } else {
        format!("{what} is larger than the limit of {} KiB.", limit / 1024)
    }
}
