//! Channels: turns that begin with a message from Slack, a webhook or the like.
//!
//! Invariants: a channel's turn can call only what is listed for that channel; a message is
//! acknowledged only once it is stored, and is answered in its turn; a turn that has acted is never
//! run again; and a channel's secrets reach only its own process.

mod conversation;
mod inbox;
mod revision;
mod roster;
mod runner;
mod sdk;
mod send;
mod settings;
mod supervisor;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use plugins::{Channel, ChannelOptions, Host, HostError, Incoming};

pub use roster::{Entry, Roster, Switch};
pub use settings::ChannelSettings;
pub use supervisor::supervise;

use crate::config::ConfigError;

#[derive(Debug, thiserror::Error)]
pub enum ChannelError {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error("cannot use {}: {cause}", file.display())]
    File { file: PathBuf, cause: io::Error },
    #[error(transparent)]
    Install(#[from] sdk::InstallError),
    #[error("the channel is off")]
    Off,
    #[error("the message is blank")]
    Blank,
    /// What the channel's own code said.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Host(HostError),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Listener,
    SenderOnly,
}

pub struct Channels {
    data: PathBuf,
    /// Those that this process listens to.
    running: Mutex<HashMap<String, Channel>>,
}

impl Channels {
    /// Also gives `host` a capability for sending to each channel that is on.
    pub fn new(data: &Path, host: &Host) -> Arc<Self> {
        let channels = Arc::new(Self {
            data: data.into(),
            running: Mutex::default(),
        });
        let provider = Arc::clone(&channels);
        host.provide(Box::new(move |specs| send::capabilities(&provider, specs)));
        channels
    }

    /// Installs the channel's SDK and starts it once, without listening, to check its settings.
    pub async fn try_out(&self, host: &Host, entry: &Entry) -> Result<(), ChannelError> {
        let (channel, _) = self.start(host, entry, Role::SenderOnly).await?;
        channel.stop().await;
        Ok(())
    }

    async fn start(
        &self,
        host: &Host,
        entry: &Entry,
        role: Role,
    ) -> Result<(Channel, Incoming), ChannelError> {
        // Another plugin's channel brings its own packages.
        let modules = (entry.is_bundled()).then(|| self.folder().join(entry.name()));
        if let Some(folder) = &modules {
            let node = host.node().map_err(ChannelError::Host)?;
            sdk::install(&entry.spec.file, folder, &node).await?;
        }
        let options = ChannelOptions {
            listen: role == Role::Listener,
            env: entry.settings.environment(),
            modules,
        };
        let started = host.start_channel(&entry.spec, options).await;
        started.map_err(|error| entry.explain(error))
    }

    fn folder(&self) -> PathBuf {
        self.data.join("channels")
    }

    fn running(&self) -> MutexGuard<'_, HashMap<String, Channel>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
