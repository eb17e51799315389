//! The APIs in which a model can be spoken to.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Api {
    /// OpenAI's chat completions, which nearly every server has.
    Chat,
    Responses,
    Anthropic,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the model's api must be \"chat\", \"responses\" or \"anthropic\"")]
pub struct UnknownApi;

impl Api {
    pub const ALL: [Self; 3] = [Self::Chat, Self::Responses, Self::Anthropic];

    /// Its route under the base address.
    pub fn route(self) -> &'static str {
        match self {
            Self::Chat => "chat/completions",
            Self::Responses => "responses",
            Self::Anthropic => "messages",
        }
    }

    /// Its name in the settings.
    pub fn setting(self) -> &'static str {
        match self {
            Self::Chat => "chat",
            Self::Responses => "responses",
            Self::Anthropic => "anthropic",
        }
    }
}

impl FromStr for Api {
    type Err = UnknownApi;

    fn from_str(text: &str) -> Result<Self, UnknownApi> {
        let is_named = |api: &Self| text.eq_ignore_ascii_case(api.setting());
        Self::ALL.into_iter().find(is_named).ok_or(UnknownApi)
    }
}

impl TryFrom<String> for Api {
    type Error = UnknownApi;

    fn try_from(text: String) -> Result<Self, UnknownApi> {
        text.parse()
    }
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Chat => "the chat completions API",
            Self::Responses => "the Responses API",
            Self::Anthropic => "Anthropic's Messages API",
        })
    }
}
