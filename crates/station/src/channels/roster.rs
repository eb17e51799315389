//! Which channels there are, and which of them are on.

use std::path::PathBuf;
use std::{fs, io};

use plugins::{ChannelSpec, HostError};
use protocol::PluginSource;

use super::{ChannelError, ChannelSettings, Channels};
use crate::config::Settings;
use crate::private;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Switch {
    On,
    Off,
}

impl Switch {
    /// Also what the switch's file holds.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::On => "on",
            Self::Off => "off",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub spec: ChannelSpec,
    pub settings: ChannelSettings,
    pub switch: Switch,
}

impl Entry {
    pub fn name(&self) -> &str {
        &self.spec.name
    }

    pub fn is_bundled(&self) -> bool {
        self.spec.source == PluginSource::Bundled
    }

    /// The line that threw is of use only to someone who can edit it.
    pub(super) fn explain(&self, error: HostError) -> ChannelError {
        match error {
            HostError::Threw(thrown) if self.is_bundled() => ChannelError::Refused(thrown.message),
            error => ChannelError::Host(error),
        }
    }
}

pub struct Roster {
    pub entries: Vec<Entry>,
    /// Sections of `config.toml` that name no channel.
    strays: Vec<String>,
}

impl Roster {
    pub fn on(self) -> impl Iterator<Item = Entry> {
        (self.entries.into_iter()).filter(|entry| entry.switch == Switch::On)
    }

    pub fn warnings(&self) -> Vec<String> {
        let warn =
            |name| format!("config.toml has [channels.{name}], but no plugin has that channel");
        self.strays.iter().map(warn).collect()
    }
}

impl Channels {
    /// Read from disk each time, so that a running station follows edits and commands.
    pub fn roster(&self, specs: &[ChannelSpec]) -> Result<Roster, ChannelError> {
        let mut sections = Settings::load(&self.data)?.channels;
        let mut entries = Vec::new();
        for spec in specs {
            let section = sections.remove(&spec.name);
            // The owner chose to install or to trust any other source.
            let unswitched = match (spec.source, &section) {
                (PluginSource::Bundled, None) => Switch::Off,
                _ => Switch::On,
            };
            entries.push(Entry {
                spec: spec.clone(),
                settings: section.unwrap_or_default(),
                switch: self.switch(&spec.name)?.unwrap_or(unswitched),
            });
        }
        let strays = sections.into_keys().collect();
        Ok(Roster { entries, strays })
    }

    pub fn set_switch(&self, entry: &Entry, switch: Switch) -> Result<(), ChannelError> {
        let file = self.switch_file(entry.name());
        private::create_dir(&self.data)
            .and_then(|()| private::create_dir(&self.folder()))
            .and_then(|()| fs::write(&file, switch.as_str()))
            .map_err(|cause| ChannelError::File { file, cause })
    }

    /// A damaged file counts as off.
    fn switch(&self, name: &str) -> Result<Option<Switch>, ChannelError> {
        let file = self.switch_file(name);
        match fs::read(&file) {
            Ok(word) if word.trim_ascii() == Switch::On.as_str().as_bytes() => Ok(Some(Switch::On)),
            Ok(_) => Ok(Some(Switch::Off)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(ChannelError::File { file, cause }),
        }
    }

    fn switch_file(&self, name: &str) -> PathBuf {
        self.folder().join(format!("{name}.switch"))
    }
}
