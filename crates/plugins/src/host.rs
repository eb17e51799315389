//! The station's one handle on all plugins.

use std::cell::LazyCell;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use futures::future::{join, join_all};
use protocol::{CapabilityRequest, CapabilityResult};
use serde_json::Value;
use tokio::sync::{Semaphore, watch};
use tokio::task::spawn_blocking;
use tokio::time::{timeout, timeout_at};

use crate::config::UNLOAD_LIMIT;
use crate::discovery::Discovery;
use crate::launcher::Launcher;
use crate::loaded::{Loaded, Start};
use crate::plugin::Plugin;
use crate::{
    Catalog, Channel, ChannelOptions, ChannelSpec, Config, HostError, Incoming, Provider,
    SERVED_PREFIX, ToolServers, Wanted, saving,
};

const STARTS_AT_ONCE: usize = 8;

/// Nothing is read or started until it is first refreshed or called.
#[derive(Clone)]
pub struct Host(Arc<State>);

struct State {
    config: Config,
    launcher: Mutex<Option<Arc<Launcher>>>,
    /// Held while the disk is looked at. Calls go by `catalog`, and do not wait for it.
    loaded: Arc<tokio::sync::Mutex<Loaded>>,
    starting: Semaphore,
    savers: Vec<Arc<Plugin>>,
    provider: watch::Sender<Option<Provider>>,
    servers: OnceLock<Arc<dyn ToolServers>>,
    catalog: watch::Sender<Arc<Catalog>>,
}

impl Host {
    pub fn new(config: Config) -> Self {
        Self(Arc::new(State {
            config,
            launcher: Mutex::default(),
            loaded: Arc::default(),
            starting: Semaphore::new(STARTS_AT_ONCE),
            savers: saving::plugins(),
            provider: watch::Sender::default(),
            servers: OnceLock::new(),
            catalog: watch::Sender::default(),
        }))
    }

    pub fn config(&self) -> &Config {
        &self.0.config
    }

    /// As of the last refresh.
    pub fn catalog(&self) -> Arc<Catalog> {
        Arc::clone(&self.0.catalog.borrow())
    }

    /// Loads what is new or changed, and unloads what is gone. The rest keeps its state.
    pub async fn refresh(&self) -> Arc<Catalog> {
        self.load(Wanted::All).await
    }

    /// A refresh that waits for no plugin beyond `patience`. A slower one goes on loading, and is
    /// listed as doing so.
    pub async fn refresh_within(&self, patience: Duration) -> Arc<Catalog> {
        self.load_within(Wanted::All, Some(patience)).await
    }

    /// A refresh that starts only the code that is `wanted`.
    pub async fn load(&self, wanted: Wanted) -> Arc<Catalog> {
        self.load_within(wanted, None).await
    }

    async fn load_within(&self, wanted: Wanted, patience: Option<Duration>) -> Arc<Catalog> {
        // In a task, so that a client that hangs up cannot leave a reload half done.
        let reloading = tokio::spawn(self.clone().reload(wanted.clone(), patience));
        if let Some(servers) = self.0.servers.get() {
            let served = Arc::new(servers.refresh(&wanted).await);
            (self.0.catalog).send_modify(|catalog| Arc::make_mut(catalog).served = served);
        }
        if let Err(error) = reloading.await {
            tracing::error!("plugins were not reloaded: {error}");
        }
        self.catalog()
    }

    /// `provider` is asked at every refresh for the capabilities that the station implements itself.
    pub fn provide(&self, provider: Provider) {
        self.0.provider.send_replace(Some(provider));
    }

    /// Has the tools of `servers` join the plugins' capabilities.
    pub fn with_servers(self, servers: Arc<dyn ToolServers>) -> Self {
        let _ = self.0.servers.set(servers);
        self
    }

    pub async fn call(&self, capability: &str, input: Value) -> CapabilityResult {
        let request = CapabilityRequest {
            capability: capability.to_owned(),
            input,
            revision: None,
        };
        self.answer(request).await
    }

    /// Every failure is a result too. If the call is dropped, a server is told to stop, and a
    /// plugin runs on under its time limit.
    pub async fn answer(&self, request: CapabilityRequest) -> CapabilityResult {
        let name = request.capability.clone();
        if let Some(servers) = self.0.servers.get()
            && name.starts_with(SERVED_PREFIX)
            && self.catalog().handler(&name).is_none()
            && let Some(result) = servers.call(&request).await
        {
            return result;
        }
        let host = self.clone();
        let calling = tokio::spawn(async move {
            let CapabilityRequest {
                capability: name,
                input,
                ..
            } = request;
            if let Some(result) = call_in(&host, &host.catalog(), &name, &input).await {
                return result;
            }
            let catalog = host.load(Wanted::Providers(vec![name.clone()])).await;
            let result = call_in(&host, &catalog, &name, &input).await;
            result.unwrap_or_else(|| CapabilityResult::failure(catalog.absence_of(&name)))
        });
        (calling.await)
            .unwrap_or_else(|error| CapabilityResult::failure(format!("{name} failed: {error}")))
    }

    pub async fn start_channel(
        &self,
        spec: &ChannelSpec,
        options: ChannelOptions,
    ) -> Result<(Channel, Incoming), HostError> {
        Channel::start(self.launcher()?, spec.clone(), options).await
    }

    pub fn node(&self) -> Result<PathBuf, HostError> {
        self.launcher()?.node()
    }

    /// Gives every plugin its `onUnload`, and ends its process.
    pub async fn shut_down(&self) {
        let catalog = self.catalog();
        let workers = catalog.plugins.iter().filter_map(|it| it.worker.as_ref());
        let unloads = Vec::from_iter(workers.map(|worker| worker.unload()));
        let servers = join_all(self.0.servers.get().map(|servers| servers.shut_down()));
        // Whatever is left dies with the station.
        let _ = timeout(2 * UNLOAD_LIMIT, join(join_all(unloads), servers)).await;
    }

    async fn reload(self, wanted: Wanted, patience: Option<Duration>) {
        let asked = Instant::now();
        // First too, since a start that is under way may have begun before the latest edit.
        self.await_starts(&wanted, asked, patience).await;
        self.survey(wanted.clone()).await;
        self.await_starts(&wanted, asked, patience).await;
    }

    async fn await_starts(&self, wanted: &Wanted, asked: Instant, patience: Option<Duration>) {
        let starts = self.0.loaded.lock().await.starts(wanted);
        for (since, over) in starts {
            match patience.map(|patience| asked.min(since) + patience) {
                Some(deadline) => drop(timeout_at(deadline.into(), over.cancelled()).await),
                None => over.cancelled().await,
            }
        }
        // A start is over a moment before its outcome is published, under this lock.
        drop(self.0.loaded.lock().await);
    }

    /// Brings the plugins into line with the disk, and sets off the starts that are due.
    async fn survey(&self, wanted: Wanted) {
        let mut loaded = Arc::clone(&self.0.loaded).lock_owned().await;
        let host = self.clone();
        let survey = spawn_blocking(move || {
            let launcher = host.launcher();
            let runtime = launcher.as_ref().ok().map(|launcher| &launcher.runtime);
            let found = Discovery::run(host.config(), runtime);
            // Looked for only if there is code to run.
            let node = LazyCell::new(|| launcher.clone()?.node());
            let is_due = |plugin: &Plugin| node.is_ok() && wanted.includes(plugin);
            let changes = loaded.compare(found.locations, is_due);
            let no_node = LazyCell::get(&node).and_then(|node| node.as_ref().err());
            let missing = launcher.as_ref().err().or(no_node);
            loaded.problems = found.problems;
            loaded.problems.extend(missing.map(ToString::to_string));
            (loaded, changes, launcher.as_ref().ok().cloned())
        });
        let Ok((mut loaded, changes, launcher)) = survey.await else {
            return;
        };
        for start in loaded.apply(changes, launcher).await {
            tokio::spawn(self.clone().carry_out(start));
        }
        self.publish(&loaded);
    }

    async fn carry_out(self, start: Start) {
        let over = start.over.clone();
        // Also on a panic, so that nobody waits for ever.
        let _at_the_latest = over.clone().drop_guard();
        let started = over.run_until_cancelled(async {
            let _turn = self.0.starting.acquire().await;
            start.run().await
        });
        let started = started.await;
        let mut loaded = self.0.loaded.lock().await;
        if let Some(entry) = started.filter(|_| !over.is_cancelled()) {
            loaded.put(entry);
            self.publish(&loaded);
        }
    }

    fn publish(&self, loaded: &Loaded) {
        let catalog = Catalog::new(
            [loaded.plugins(), self.0.savers.clone()].concat(),
            self.0.provider.borrow().as_ref(),
            loaded.problems.clone(),
        );
        self.0.catalog.send_modify(|known| {
            let served = Arc::clone(&known.served);
            *known = Arc::new(catalog.with_served(served));
        });
    }

    /// A failure is not remembered, so that mending the data folder needs no restart.
    fn launcher(&self) -> Result<Arc<Launcher>, HostError> {
        let mut known = (self.0.launcher.lock()).unwrap_or_else(PoisonError::into_inner);
        if let Some(launcher) = &*known {
            return Ok(Arc::clone(launcher));
        }
        let launcher = Launcher::new(self.config().clone())?;
        Ok(Arc::clone(known.insert(Arc::new(launcher))))
    }

    /// Loads the plugins ahead of the first turn, then logs each error when it first appears.
    /// It never completes.
    pub async fn preload(self) {
        self.refresh().await;
        let (mut catalogs, mut known) = (self.0.catalog.subscribe(), Vec::new());
        loop {
            let errors = catalogs.borrow_and_update().errors();
            for error in errors.iter().filter(|error| !known.contains(*error)) {
                tracing::warn!("{}", error.replace(char::is_control, " "));
            }
            known = errors;
            let _ = catalogs.changed().await;
        }
    }
}

async fn call_in(
    host: &Host,
    catalog: &Catalog,
    name: &str,
    input: &Value,
) -> Option<CapabilityResult> {
    // Its name may be on loan to a plugin that it is about to shadow.
    if catalog.is_starting(name) {
        return None;
    }
    catalog.handler(name)?.call(host, input).await
}
