//! The station's one handle on all plugins.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use futures::future::{join, join_all};
use protocol::{CapabilityRequest, CapabilityResult};
use serde_json::Value;
use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::config::UNLOAD_LIMIT;
use crate::discovery::Discovery;
use crate::launcher::Launcher;
use crate::loaded::Loaded;
use crate::{
    Catalog, Channel, ChannelOptions, ChannelSpec, Config, HostError, Incoming, Provider,
    SERVED_PREFIX, ToolServers, Wanted,
};

/// Nothing is read or started until it is first refreshed or called.
#[derive(Clone)]
pub struct Host(Arc<State>);

struct State {
    config: Config,
    launcher: Mutex<Option<Arc<Launcher>>>,
    /// Held for the length of a refresh. Calls go by `catalog`, and do not wait for it.
    loaded: Arc<tokio::sync::Mutex<Loaded>>,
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

    /// A refresh that starts only the code that is `wanted`.
    pub async fn load(&self, wanted: Wanted) -> Arc<Catalog> {
        // In a task, so that a client that hangs up cannot leave a reload half done.
        let reloading = tokio::spawn(self.clone().reload(wanted.clone()));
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

    async fn reload(self, wanted: Wanted) {
        let mut loaded = Arc::clone(&self.0.loaded).lock_owned().await;
        let (host, asked) = (self.clone(), wanted.clone());
        let survey = spawn_blocking(move || {
            let launcher = host.launcher();
            let runtime = launcher.as_ref().ok().map(|launcher| &launcher.runtime);
            let mut found = Discovery::run(host.config(), runtime);
            let changes = loaded.compare(found.locations, runtime.and(Some(&asked)));
            let missing = launcher.as_ref().err().map(ToString::to_string);
            found.problems.extend(missing);
            (loaded, changes, launcher.ok(), found.problems)
        });
        let Ok((mut loaded, changes, launcher, problems)) = survey.await else {
            return;
        };
        loaded.apply(changes, launcher, &wanted).await;
        let catalog = Catalog::new(
            loaded.plugins(),
            self.0.provider.borrow().as_ref(),
            problems,
        );
        self.0.catalog.send_modify(|known| {
            let served = Arc::clone(&known.served);
            *known = Arc::new(catalog.with_served(served));
        });
    }

    /// A failure is not remembered, so that installing Node needs no restart.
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
    catalog.handler(name)?.call(host, input).await
}
