//! The two profiles that every station has, under the ids that clients expect.

use protocol::ProfileId;

#[derive(Debug)]
pub struct Profile {
    pub id: &'static str,
    pub name: &'static str,
    pub description: &'static str,
    /// Model calls in one turn, of which the last only sums up.
    pub max_steps: u32,
    pub saves_knowledge: bool,
}

pub const DEFAULT: &Profile = &Profile {
    id: "default",
    name: "Quick assistant",
    description: "For questions and short tasks. Reads your notes, and saves none by itself.",
    max_steps: 12,
    saves_knowledge: false,
};

pub const TEAM: &Profile = &Profile {
    id: "team",
    name: "Assistant",
    description: "For everyday work and longer tasks. Reads and saves notes.",
    max_steps: 201,
    saves_knowledge: true,
};

pub const ALL: [&Profile; 2] = [DEFAULT, TEAM];

#[derive(Debug, thiserror::Error)]
#[error("There is no profile \"{0}\". Use \"default\" or \"team\".")]
pub struct UnknownProfile(ProfileId);

impl Profile {
    pub fn find(id: &ProfileId) -> Result<&'static Self, UnknownProfile> {
        let found = ALL.into_iter().find(|profile| profile.id == id.as_str());
        found.ok_or_else(|| UnknownProfile(id.clone()))
    }
}
