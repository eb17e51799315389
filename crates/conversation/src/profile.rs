//! Which of a station's profiles a new conversation gets.

use protocol::{Profile, ProfileId};

/// On a Greenhouse server, the built-in profile that may save to knowledge.
const DEFAULT_PROFILE: &str = "team";

/// The preferred profile may belong to another station.
pub fn choose_profile<'a>(
    profiles: &'a [Profile],
    preferred: Option<&ProfileId>,
) -> Option<&'a Profile> {
    let named = |id: &str| profiles.iter().find(|profile| profile.id.as_str() == id);
    preferred
        .and_then(|id| named(id.as_str()))
        .or_else(|| named(DEFAULT_PROFILE))
        .or(profiles.first())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_profile_that_the_station_lacks_gives_way_to_its_default_or_its_first() {
        let all: Vec<Profile> =
            serde_json::from_value(json!([{"id": "a"}, {"id": "team"}])).unwrap();
        let chosen = |profiles, preferred: &str| {
            choose_profile(profiles, Some(&preferred.into()))
                .unwrap()
                .id
                .to_string()
        };
        assert_eq!(
            [chosen(&all, "a"), chosen(&all, "b"), chosen(&all[..1], "b")],
            ["a", "team", "a"]
        );
    }
}
