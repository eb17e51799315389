//! The station's wire types and stream decoding, used by the extension and the local station.
//!
//! Invariant: no I/O, and little is required of a station. Only ids and tokens must be present,
//! tokens are opaque, and an unknown event is skipped.

mod auth;
mod chat;
mod error;
mod event;
mod id;
mod image;
mod json_size;
mod knowledge;
mod lenient;
pub mod link;
mod mcp_server;
pub mod model_setup;
mod ndjson;
pub mod pairing;
mod plugin;
mod profile;
mod session;

pub use auth::{
    AccessToken, AuthStatus, Extra, LoginRequest, Password, RefreshRequest, RefreshToken, SignedIn,
    User,
};
pub use chat::{
    ActionResult, CancelRequest, ChatMessage, ChatRequest, ClientAction, ImageRef, Upload,
    can_replace_an_answer,
};
pub use error::error_text;
pub use event::{ErrorCode, Event, NoticeCode, Usage};
pub use id::{CallId, MessageId, ProfileId, SessionId};
pub use image::ImageFormat;
pub use json_size::{JSON_VALUES, TooManyValues, check_json_size, count_values};
pub use knowledge::{
    Document, DocumentList, DocumentPatch, DocumentReply, KnowledgeWrite, Scope, SearchHit,
    SearchResults, ToolReply, ToolRequest,
};
pub use mcp_server::{
    AcceptRequest, McpServer, ReadOnlyClaim, ServedTool, ServerState, SignInPage, SignInRequest,
};
pub use ndjson::{Decoder, Line, LineTooLong, MAX_LINE_BYTES, without_lone_surrogates};
pub use plugin::{
    Capability, CapabilityRequest, CapabilityResult, PluginInfo, PluginList, PluginSource,
    PluginWorkflow,
};
pub use profile::{ModelChoice, Profile, ProfileList};
pub use session::{
    BROWSER_CHANNEL, Ended, Message, MessagePage, NewSession, PipelineStep, Role, Session,
    SessionDetail, SessionList,
};
