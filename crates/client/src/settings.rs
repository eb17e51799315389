//! The user's settings. Their names and shapes are promises to later releases.

use bridge::prompts::SavedPrompt;
use protocol::ProfileId;

pub use crate::key::Key;

/// `None` until the user picks one.
pub const PROFILE: Key<Option<ProfileId>> = Key::new("preferred-profile");
pub const PROMPTS: Key<Vec<SavedPrompt>> = Key::new("saved-prompts");
