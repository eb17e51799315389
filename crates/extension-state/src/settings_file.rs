//! The file that settings are exported to. It has no field that could hold a token.

use actions::{Host, Mode};
use protocol::ProfileId;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use workflow::Workflow;

use crate::address::BaseUrl;
use crate::instructions::{self, Instruction};
use crate::prompts::{PromptError, SavedPrompt};

/// More than `chrome.storage.local` holds, so that every export can be imported.
pub const MAX_FILE_MIB: usize = 16;
pub const MAX_STATIONS: usize = 100;

const FORMAT: &str = "greenhouse-bridge-settings";
const VERSION: u64 = 1;

/// Every field may be left out, and an import then leaves that setting alone.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Settings {
    pub stations: Vec<ListedStation>,
    pub theme: Option<String>,
    pub language: Option<String>,
    pub profile: Option<ProfileId>,
    pub mode: Option<Mode>,
    pub strict: Option<bool>,
    pub trusted_sites: Vec<Host>,
    pub sensitive_sites: Vec<Host>,
    pub prompts: Vec<SavedPrompt>,
    /// Left out when there are none, so that a release without this field still opens the file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub workflows: Vec<Workflow>,
    /// Likewise.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub instructions: Vec<Instruction>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ListedStation {
    pub base_url: BaseUrl,
    #[serde(default)]
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("the file is empty")]
    Empty,
    #[error("the file is over {MAX_FILE_MIB} MiB")]
    TooLarge,
    #[error("the file is not UTF-8 or UTF-16 text")]
    NotText,
    #[error("the file is not JSON, from line {line}, column {column}")]
    NotJson { line: usize, column: usize },
    #[error("the file is not an export of settings")]
    OtherFormat,
    #[error("the file has version {0}, from a newer release")]
    Newer(u64),
    #[error("{field} is wrong: {cause}")]
    BadField { field: String, cause: String },
}

impl FileError {
    pub fn bad_field(field: &str, cause: impl ToString) -> Self {
        // Both quote the file, which can be long.
        let shortened = |text: &str| text.chars().take(200).collect();
        Self::BadField {
            field: shortened(field),
            cause: shortened(&cause.to_string()),
        }
    }
}

impl Settings {
    pub fn to_json(&self) -> Result<String, serde_json::Error> {
        #[derive(Serialize)]
        struct File<'a> {
            format: &'a str,
            version: u64,
            #[serde(flatten)]
            settings: &'a Settings,
        }
        serde_json::to_string_pretty(&File {
            format: FORMAT,
            version: VERSION,
            settings: self,
        })
    }

    /// Reads a whole file or none of it.
    pub fn from_file(bytes: &[u8]) -> Result<Self, FileError> {
        if bytes.len() > MAX_FILE_MIB << 20 {
            return Err(FileError::TooLarge);
        }
        let text = text_file::decode(bytes).map_err(|_| FileError::NotText)?;
        if text.trim().is_empty() {
            return Err(FileError::Empty);
        }
        let file = serde_json::from_str(&text).map_err(|error| FileError::NotJson {
            line: error.line(),
            column: error.column(),
        })?;
        let Value::Object(mut fields) = file else {
            return Err(FileError::OtherFormat);
        };
        if fields
            .remove("format")
            .is_none_or(|format| format != FORMAT)
        {
            return Err(FileError::OtherFormat);
        }
        match fields
            .remove("version")
            .and_then(|version| version.as_u64())
        {
            Some(VERSION) => {}
            Some(newer) if newer > VERSION => return Err(FileError::Newer(newer)),
            _ => {
                return Err(FileError::bad_field(
                    "version",
                    format!("expected {VERSION}"),
                ));
            }
        }
        // Serde's errors do not say where they arose, so each field is first tried alone.
        for (field, value) in &fields {
            let alone = Value::from_iter([(field.clone(), value.clone())]);
            Self::deserialize(alone).map_err(|cause| FileError::bad_field(field, cause))?;
        }
        Self::deserialize(Value::Object(fields))
            .map_err(|_| FileError::OtherFormat)?
            .checked()
    }

    fn checked(mut self) -> Result<Self, FileError> {
        if self.stations.len() > MAX_STATIONS {
            return Err(FileError::bad_field(
                "stations",
                format!("more than {MAX_STATIONS}"),
            ));
        }
        let prompts = self
            .prompts
            .iter()
            .map(|prompt| SavedPrompt::new(&prompt.name, &prompt.text));
        self.prompts = prompts
            .collect::<Result<_, PromptError>>()
            .map_err(|cause| FileError::bad_field("prompts", cause))?;
        let given = std::mem::take(&mut self.instructions).into_iter();
        (given
            .map(|it| Instruction::new(it.site, &it.text))
            .collect::<Result<_, _>>())
        .and_then(|given| instructions::merge(&mut self.instructions, given))
        .map_err(|cause| FileError::bad_field("instructions", cause))?;
        Ok(self)
    }
}
