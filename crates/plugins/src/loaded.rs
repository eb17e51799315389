//! The plugins that are loaded, and bringing them into line with the disk.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::join_all;
use futures::stream::{self, StreamExt};

use crate::HostError;
use crate::discovery::Location;
use crate::launcher::Launcher;
use crate::plugin::Plugin;
use crate::snapshot::Snapshot;

const STARTS_AT_ONCE: usize = 8;
/// The cause of a failed load may lie outside the plugin's files, as with a service that is down.
const RETRY_AFTER: Duration = Duration::from_secs(60);

/// Whose code to run. Manifests and workflows are read in any case.
#[derive(Debug, Clone)]
pub enum Wanted {
    All,
    /// The plugins that declare one of these capabilities.
    Providers(Vec<String>),
}

impl Wanted {
    fn includes(&self, plugin: &Plugin) -> bool {
        let declared = &plugin.manifest.capabilities;
        match self {
            Self::All => true,
            Self::Providers(names) => names.iter().any(|name| declared.contains(name)),
        }
    }
}

enum Code {
    NotStarted,
    Failed(Instant),
    /// Running, absent, or hung. Another try at that would stall a turn, so only an edit brings one.
    Settled,
}

struct Entry {
    plugin: Arc<Plugin>,
    snapshot: Snapshot,
    code: Code,
}

#[derive(Default)]
pub struct Loaded {
    entries: BTreeMap<Location, Entry>,
}

/// What a look at the disk found.
pub struct Changes {
    gone: Vec<Arc<Plugin>>,
    new: Vec<(Plugin, Snapshot)>,
}

impl Loaded {
    /// In order of priority.
    pub fn plugins(&self) -> Vec<Arc<Plugin>> {
        let plugins = self.entries.values().map(|entry| &entry.plugin);
        plugins.cloned().collect()
    }

    /// Blocks on the disk. `wanted` is `None` if no code can run.
    pub fn compare(&mut self, locations: Vec<Location>, wanted: Option<&Wanted>) -> Changes {
        let mut before = std::mem::take(&mut self.entries);
        let (mut gone, mut new) = (Vec::new(), Vec::new());
        for location in locations {
            if let Some(mut entry) = before.remove(&location) {
                if !entry.is_due(wanted) && entry.snapshot.is_current(&location.folder) {
                    self.entries.insert(location, entry);
                    continue;
                }
                gone.push(entry.plugin);
            }
            // First, so that an edit made while the plugin loads is seen next time.
            let snapshot = Snapshot::take(&location.folder);
            new.push((Plugin::read(location), snapshot));
        }
        gone.extend(before.into_values().map(|entry| entry.plugin));
        Changes { gone, new }
    }

    pub async fn apply(
        &mut self,
        changes: Changes,
        launcher: Option<Arc<Launcher>>,
        wanted: &Wanted,
    ) {
        let workers = changes.gone.iter().filter_map(|it| it.worker.clone());
        join_all(Vec::from_iter(workers.map(|worker| worker.retire()))).await;
        let mut loads = Vec::new();
        for (plugin, snapshot) in changes.new {
            let launcher = launcher.clone().filter(|_| wanted.includes(&plugin));
            loads.push(Entry::load(plugin, snapshot, launcher));
        }
        let mut loads = stream::iter(loads).buffer_unordered(STARTS_AT_ONCE);
        while let Some(entry) = loads.next().await {
            self.entries.insert(entry.plugin.location.clone(), entry);
        }
    }
}

impl Entry {
    fn is_due(&self, wanted: Option<&Wanted>) -> bool {
        let is_wanted = wanted.is_some_and(|wanted| wanted.includes(&self.plugin));
        match self.code {
            Code::NotStarted => is_wanted,
            Code::Failed(when) => is_wanted && when.elapsed() > RETRY_AFTER,
            Code::Settled => false,
        }
    }

    async fn load(
        mut plugin: Plugin,
        mut snapshot: Snapshot,
        launcher: Option<Arc<Launcher>>,
    ) -> Self {
        let mut code = Code::NotStarted;
        if let Some(launcher) = launcher {
            let (modules, failure) = plugin.start(&launcher).await;
            let folder = &plugin.location.folder;
            if plugin.worker.is_some() {
                snapshot.accept_writes(folder, &plugin.sources, &modules);
            }
            snapshot.depend_on(folder, &modules);
            code = match failure {
                None | Some(HostError::TimedOut(_)) => Code::Settled,
                Some(_) => Code::Failed(Instant::now()),
            };
        }
        Self {
            plugin: Arc::new(plugin),
            snapshot,
            code,
        }
    }
}
