//! The plugins that are loaded, and bringing them into line with the disk.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::join_all;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::HostError;
use crate::discovery::Location;
use crate::launcher::Launcher;
use crate::plugin::{Plugin, Stage};
use crate::snapshot::Snapshot;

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
    pub fn includes(&self, plugin: &Plugin) -> bool {
        match self {
            Self::All => true,
            Self::Providers(names) => names.iter().any(|name| plugin.declares(name)),
        }
    }
}

enum Code {
    NotStarted,
    /// The start is over when this is dropped: it has ended, or the plugin is gone.
    Starting(Instant, DropGuard),
    Failed(Instant),
    /// Running, absent, or hung. Another try at that would stall a turn, so only an edit brings one.
    Settled,
}

/// One plugin's start, which goes on by itself so that a slow one holds up no other.
pub struct Start {
    plugin: Plugin,
    snapshot: Snapshot,
    launcher: Arc<Launcher>,
    pub over: CancellationToken,
}

pub struct Entry {
    plugin: Arc<Plugin>,
    snapshot: Snapshot,
    code: Code,
}

#[derive(Default)]
pub struct Loaded {
    /// What keeps whole folders of plugins from loading.
    pub problems: Vec<String>,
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

    /// When each start of a `wanted` plugin began, and what tells that it is over.
    pub fn starts(&self, wanted: &Wanted) -> Vec<(Instant, CancellationToken)> {
        let entries = self.entries.values();
        let starts = entries.filter_map(|entry| match &entry.code {
            Code::Starting(since, guard) if wanted.includes(&entry.plugin) => {
                Some((*since, guard.token().clone()))
            }
            _ => None,
        });
        starts.collect()
    }

    /// Blocks on the disk. `is_due` says whether a plugin's code is wanted, and can run.
    pub fn compare(
        &mut self,
        locations: Vec<Location>,
        is_due: impl Fn(&Plugin) -> bool,
    ) -> Changes {
        let mut before = std::mem::take(&mut self.entries);
        let (mut gone, mut new) = (Vec::new(), Vec::new());
        for location in locations {
            if let Some(mut entry) = before.remove(&location) {
                if entry.stands(&is_due) {
                    self.entries.insert(location, entry);
                    continue;
                }
                gone.push(entry.plugin);
            }
            // First, so that an edit made while the plugin loads is seen next time.
            let snapshot = Snapshot::take(&location.folder);
            let mut plugin = Plugin::read(location);
            if plugin.stage == Stage::Unstarted && is_due(&plugin) {
                plugin.stage = Stage::Starting;
            }
            new.push((plugin, snapshot));
        }
        gone.extend(before.into_values().map(|entry| entry.plugin));
        Changes { gone, new }
    }

    /// Unloads what is gone, and gives the starts that the caller is to run.
    pub async fn apply(&mut self, changes: Changes, launcher: Option<Arc<Launcher>>) -> Vec<Start> {
        let workers = changes.gone.iter().filter_map(|it| it.worker.clone());
        join_all(Vec::from_iter(workers.map(|worker| worker.retire()))).await;
        let mut starts = Vec::new();
        for (mut plugin, mut snapshot) in changes.new {
            let code = match (plugin.stage, &launcher) {
                (Stage::Starting, Some(launcher)) => {
                    let over = CancellationToken::new();
                    starts.push(Start {
                        plugin: plugin.clone(),
                        snapshot: std::mem::take(&mut snapshot),
                        launcher: Arc::clone(launcher),
                        over: over.clone(),
                    });
                    Code::Starting(Instant::now(), over.drop_guard())
                }
                (Stage::Settled, _) => Code::Settled,
                _ => {
                    plugin.stage = Stage::Unstarted;
                    Code::NotStarted
                }
            };
            self.put(Entry {
                plugin: Arc::new(plugin),
                snapshot,
                code,
            });
        }
        starts
    }

    pub fn put(&mut self, entry: Entry) {
        self.entries.insert(entry.plugin.location.clone(), entry);
    }
}

impl Entry {
    /// Whether it need not be read and started afresh.
    fn stands(&mut self, is_due: impl Fn(&Plugin) -> bool) -> bool {
        let may_start = match self.code {
            // What it writes as it loads cannot yet be told from an edit.
            Code::Starting(..) => return true,
            Code::NotStarted => true,
            Code::Failed(when) => when.elapsed() > RETRY_AFTER,
            Code::Settled => false,
        };
        !(may_start && is_due(&self.plugin))
            && self.snapshot.is_current(&self.plugin.location.folder)
    }
}

impl Start {
    pub async fn run(self) -> Entry {
        let (mut plugin, mut snapshot) = (self.plugin, self.snapshot);
        let (modules, failure) = plugin.start(&self.launcher).await;
        plugin.stage = Stage::Settled;
        let folder = &plugin.location.folder;
        if plugin.worker.is_some() {
            snapshot.accept_writes(folder, &plugin.sources, &modules);
        }
        snapshot.depend_on(folder, &modules);
        Entry {
            plugin: Arc::new(plugin),
            snapshot,
            code: match failure {
                None | Some(HostError::TimedOut(_)) => Code::Settled,
                Some(_) => Code::Failed(Instant::now()),
            },
        }
    }
}
