//! Names that a station accepts for client actions.

use std::collections::HashSet;

pub const SEARCH: &str = "plugin_search";
pub const CALL: &str = "plugin_call";

const MAX_LENGTH: usize = 64;

/// A client action replaces the station's own tool of the same name.
const STATION_TOOLS: &[&str] = &[
    "analyze_image",
    "ask_user",
    "design_sprouty_avatar",
    "email_manager",
    "export_table",
    "external_search",
    "feature_request",
    "generate_image",
    "knowledge_mutation",
    "knowledge_query",
    "project_manager",
    "project_mutation",
    "skill_mutation",
    "spawn_session",
];

/// A valid name for each, no two alike. One that is valid as it stands is not displaced.
pub fn assign(wanted: &[&str]) -> Vec<String> {
    let valid: Vec<_> = wanted.iter().map(|name| valid(name)).collect();
    let mut taken = HashSet::new();
    let kept: Vec<_> = (valid.iter().zip(wanted))
        .map(|(valid, wanted)| valid == wanted && taken.insert(valid.clone()))
        .collect();
    let name = |(stem, kept): (String, bool)| {
        let mut name = stem.clone();
        for number in 2.. {
            if kept || taken.insert(name.clone()) {
                break;
            }
            let suffix = format!("_{number}");
            name = [&stem[..stem.len().min(MAX_LENGTH - suffix.len())], &suffix].concat();
        }
        name
    };
    valid.into_iter().zip(kept).map(name).collect()
}

fn valid(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let mut name = words.join("_").to_ascii_lowercase();
    if name.is_empty() {
        name.push_str("plugin");
    }
    if !name.starts_with(|c: char| c.is_ascii_lowercase())
        || actions::is_reserved(&name)
        || [SEARCH, CALL]
            .iter()
            .chain(STATION_TOOLS)
            .any(|own| *own == name)
    {
        name.insert_str(0, "plugin_");
    }
    name.truncate(MAX_LENGTH);
    name
}
