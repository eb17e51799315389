//! The station's one handle on all plugins.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use futures::future::join_all;
use protocol::CapabilityResult;
use serde_json::Value;
use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::config::UNLOAD_LIMIT;
use crate::discovery::Discovery;
use crate::handler::failure;
use crate::launcher::Launcher;
use crate::loaded::Loaded;
use crate::{
    Catalog, Channel, ChannelOptions, ChannelSpec, Config, HostError, Incoming, Provider, Wanted,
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
    catalog: watch::Sender<Arc<Catalog>>,
}

impl Host {
    pub fn new(config: Config) -> Self {
        Self(Arc::new(State {
            config,
            launcher: Mutex::default(),
            loaded: Arc::default(),
            provider: watch::Sender::default(),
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
        if let Err(error) = tokio::spawn(self.clone().reload(wanted)).await {
            tracing::error!("plugins were not reloaded: {error}");
        }
        self.catalog()
    }

    /// `provider` is asked at every refresh for the capabilities that the station implements itself.
    pub fn provide(&self, provider: Provider) {
        self.0.provider.send_replace(Some(provider));
    }

    /// Every failure is a result too. A call that is dropped still runs, under its time limit.
    pub async fn call(&self, capability: &str, input: Value) -> CapabilityResult {
        let (host, name) = (self.clone(), capability.to_owned());
        let calling = tokio::spawn(async move {
            if let Some(result) = call_in(&host, &host.catalog(), &name, &input).await {
                return result;
            }
            let catalog = host.load(Wanted::Providers(vec![name.clone()])).await;
            let result = call_in(&host, &catalog, &name, &input).await;
            result.unwrap_or_else(|| failure(catalog.absence_of(&name)))
        });
        (calling.await).unwrap_or_else(|error| failure(format!("{capability} failed: {error}")))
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
        // Whatever is left dies with the station.
        let _ = timeout(2 * UNLOAD_LIMIT, join_all(unloads)).await;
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
        self.0.catalog.send_replace(Arc::new(catalog));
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
