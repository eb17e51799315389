//! Every bound that the station enforces. `docs/limits.md` lists them for users.

use std::time::Duration;

pub const MIB: usize = 1024 * 1024;

/// An action's result is echoed as one stream line, so this stays under the client's line limit.
pub const REQUEST_BYTES: usize = 30 * MIB;
/// In a request, a model's event, or a message from a plugin or an MCP server.
pub const JSON_VALUES: usize = protocol::JSON_VALUES;
/// A tool's result with more is kept as its JSON text. A turn holds many results, in several copies.
pub const RESULT_VALUES: usize = 50_000;
/// For the routes that need no sign-in.
pub const PUBLIC_REQUEST_BYTES: usize = 16 * 1024;
/// One user message, and one `context_hint`.
pub const MESSAGE_BYTES: usize = 4 * MIB;
/// What a client stores with a question, as JSON.
pub const ABOUT_BYTES: usize = 16 * 1024;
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
/// How long a lasting turn goes on with nobody reading it.
pub const LASTING_TURN_GRACE: Duration = Duration::from_secs(15);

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

/// In one `mcp.json`.
pub const SERVERS: usize = 100;
/// Of one MCP server.
pub const SERVER_TOOLS: usize = 1000;
pub const SERVER_LIST_BYTES: usize = 8 * MIB;
pub const SERVER_MESSAGE_BYTES: usize = 24 * MIB;
/// The text of one result.
pub const SERVER_RESULT_BYTES: usize = 4 * MIB;
pub const SERVER_RESULT_IMAGES: usize = 4;
pub const SERVER_CALL: Duration = Duration::from_secs(60);

/// One call of another agent, or of the shell.
pub const LINK_CALL_BYTES: usize = 4 * MIB;
/// Their calls under way.
pub const LINK_JOBS: usize = 64;
pub const LINK_CLIENTS: usize = 64;
pub const LINK_CLIENT_NAME_CHARS: usize = 60;
/// After this long, a quiet client with no open connection counts as gone.
pub const LINK_CLIENT_IDLE: Duration = Duration::from_secs(30 * 60);
/// How long a write that is sent again is recognised, and how many are kept for that.
pub const LINK_WRITE_MEMORY: Duration = Duration::from_secs(10 * 60);
pub const LINK_WRITES_KEPT: usize = 128;

/// The words for a size limit that `what` has passed.
pub fn too_large(what: &str, limit: usize) -> String {
    if limit >= MIB {
        format!("{what} is larger than the limit of {} MiB.", limit / MIB)
    } else {
        format!("{what} is larger than the limit of {} KiB.", limit / 1024)
    }
}
