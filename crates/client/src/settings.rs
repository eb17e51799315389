//! The user's settings. Their names and shapes are promises to later releases.

use actions::{Host, Mode, Preferences};
use extension_state::{address::BaseUrl, instructions::Instruction, prompts::SavedPrompt};
use protocol::ProfileId;
use schedule::Schedule;
use workflow::{history::KeptRun, saved::SavedWorkflow};

pub use crate::key::Key;

/// `None` until the user picks one.
pub const PROFILE: Key<Option<ProfileId>> = Key::new("preferred-profile");
pub const PROMPTS: Key<Vec<SavedPrompt>> = Key::new("saved-prompts");
pub const INSTRUCTIONS: Key<Vec<Instruction>> = Key::new("standing-instructions");
pub const MODE: Key<Mode> = Key::new("automation-mode");
pub const TRUSTED_SITES: Key<Vec<Host>> = Key::new("automation-yolo-sites");
pub const STRICT: Key<bool> = Key::new("automation-strict");
pub const SENSITIVE_SITES: Key<Vec<Host>> = Key::new("automation-sensitive-sites");
pub const WORKFLOWS: Key<Vec<SavedWorkflow>> = Key::new("saved-workflows");
/// Oldest first.
pub const RUNS: Key<Vec<KeptRun>> = Key::new("workflow-runs");
/// An export leaves them out, so that no import starts a run or brings an approval.
pub const SCHEDULES: Key<Vec<Schedule>> = Key::new("schedules");
/// The stations that may use the plugins of another.
pub const PLUGIN_BORROWERS: Key<Vec<BaseUrl>> = Key::new("plugin-borrowers");
pub const PAUSE_ON_TOUCH: Key<bool> = Key::new("automation-pause-on-touch");
/// Whether other agents may use this browser. An export leaves it out, so that no import turns it on.
pub const MCP_ENABLED: Key<bool> = Key::new("mcp-enabled");
/// The names of those whose calls are refused.
pub const CUT_OFF_CLIENTS: Key<Vec<String>> = Key::new("mcp-cut-off");

/// What the gate goes by, as stored at this moment.
pub async fn preferences() -> Preferences {
    let (mode, trusted, strict, sensitive) = futures::join!(
        MODE.get(),
        TRUSTED_SITES.get(),
        STRICT.get(),
        SENSITIVE_SITES.get()
    );
    let sensitive = sensitive
        .iter()
        .map(|host| host.name().to_owned())
        .collect();
    Preferences {
        mode,
        trusted,
        strict,
        sensitive,
    }
}
