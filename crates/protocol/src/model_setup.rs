//! The owner's choice of the station's model. A key goes to the station, and never comes back.

use serde::{Deserialize, Serialize};

use crate::Password;

/// `GET` gives the [`Setup`]. `POST` takes a [`Choice`], and gives an [`Outcome`] of [`Tested`].
pub const MODEL: &str = "/api/model";
/// Takes a [`Server`], and gives an [`Outcome`] of its models' names.
pub const LIST: &str = "/api/model/list";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// Without its query, which can hold a key.
    pub url: Option<String>,
    pub name: Option<String>,
    pub has_key: bool,
    /// The flags and variables that the station was started with, and that win over a choice
    /// when it is next started with them.
    pub overrides: Vec<String>,
    /// Other stations may serve the same team, so a choice made at one would not hold for all.
    pub is_shared: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Server {
    pub url: String,
    /// If this is left out, the station's own key is used for its own address, and none elsewhere.
    #[serde(default)]
    pub key: Option<Password>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Choice {
    #[serde(flatten)]
    pub server: Server,
    pub name: String,
}

/// A model that answered, and is now in use.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tested {
    pub setup: Setup,
    /// `None` if the test did not show.
    pub calls_tools: Option<bool>,
    pub context_tokens: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome<T> {
    Done(T),
    /// Nothing has changed. `detail` quotes the model's server or the system.
    Failed {
        cause: Cause,
        detail: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    BadAddress,
    BadName,
    UnsendableKey,
    Unreachable,
    NotAnApi,
    KeyMissing,
    KeyRefused,
    UnknownModel,
    Silent,
    NotSaved,
    #[serde(other)]
    Refused,
}
