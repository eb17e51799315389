//! A channel's section of `config.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::secret::Secret;

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ChannelSettings {
    allowed_senders: Vec<Sender>,
    /// All that a turn of this channel may call.
    pub capabilities: Vec<String>,
    env: BTreeMap<String, Variable>,
}

/// The service's id of a person.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(from = "Scalar")]
struct Sender(String);

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(from = "Scalar")]
struct Variable(Secret);

/// People write ports and Discord's ids without quotes.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text in quotes, or a whole number")]
enum Scalar {
    Text(String),
    Number(i64),
}

impl Scalar {
    fn into_text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Number(number) => number.to_string(),
        }
    }
}

impl From<Scalar> for Sender {
    fn from(value: Scalar) -> Self {
        Self(value.into_text().trim().to_owned())
    }
}

impl From<Scalar> for Variable {
    fn from(value: Scalar) -> Self {
        Self(Secret::new(value.into_text()))
    }
}

impl ChannelSettings {
    /// A message that names no sender passes only where there is no list to check it against.
    pub fn admits(&self, sender: Option<&str>) -> bool {
        match sender {
            Some(sender) => self.senders().any(|allowed| allowed == sender),
            None => self.allowed_senders.is_empty(),
        }
    }

    pub fn senders(&self) -> impl Iterator<Item = &str> {
        self.allowed_senders.iter().map(|sender| sender.0.as_str())
    }

    pub fn lists(&self, capability: &str) -> bool {
        self.capabilities.iter().any(|name| name == capability)
    }

    pub fn has_secrets(&self) -> bool {
        !self.env.is_empty()
    }

    /// What this channel's process is given, and no other.
    pub fn environment(&self) -> Vec<(String, String)> {
        let senders = serde_json::Value::from_iter(self.senders()).to_string();
        self.env
            .iter()
            .map(|(name, value)| (name.clone(), value.0.expose().to_owned()))
            .chain([("BRIDGE_ALLOWED_SENDERS".into(), senders)])
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(text: &str) -> ChannelSettings {
        toml::from_str(text).unwrap()
    }

    #[test]
    fn a_list_of_senders_admits_only_those_on_it() {
        let listed = settings("allowed_senders = [' U1 ', 900000000000000002]");
        assert!(listed.admits(Some("U1")) && listed.admits(Some("900000000000000002")));
        assert!(!listed.admits(Some("U2")) && !listed.admits(Some("")) && !listed.admits(None));
    }

    #[test]
    fn with_no_list_only_a_channel_that_knows_no_senders_is_heard() {
        assert!(settings("").admits(None));
        assert!(!settings("").admits(Some("U1")));
    }

    #[test]
    fn a_variable_is_never_printed() {
        assert!(!format!("{:?}", settings("env.TOKEN = 'hidden'")).contains("hidden"));
    }
}
