//! A channel's module, running in a process of its own that is restarted when it fails.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use protocol::PluginSource;
use serde_json::{Value, json};
use tokio::sync::{mpsc, watch};
use tokio::time::{sleep, timeout};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::config::UNLOAD_LIMIT;
use crate::launcher::Launcher;
use crate::process::{Messages, Process};
use crate::{HostError, Receipt};

const START_LIMIT: Duration = Duration::from_secs(60);
/// Long enough to sit out a service's rate limit.
const SEND_LIMIT: Duration = Duration::from_secs(180);
const HEARTBEAT: Duration = Duration::from_secs(30);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const WAITING_MESSAGES: usize = 1024;

/// A channel that a manifest declares.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChannelSpec {
    /// The file's stem, so that listing channels runs none of their code.
    pub name: String,
    pub plugin: String,
    pub source: PluginSource,
    pub file: PathBuf,
    /// The plugin's folder.
    pub folder: PathBuf,
}

#[derive(Clone)]
pub struct ChannelOptions {
    /// If not, `onMessage` is never called and the channel only sends.
    pub listen: bool,
    pub env: Vec<(String, String)>,
    /// A folder whose `node_modules` the channel can import from.
    pub modules: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ChannelMessage {
    pub text: String,
    /// The callback's second argument, or null.
    pub metadata: Value,
}

/// Stays open across restarts, until the channel is stopped.
pub type Incoming = mpsc::Receiver<(ChannelMessage, Receipt)>;

/// A running channel. Dropping the last clone stops it.
#[derive(Clone)]
pub struct Channel {
    name: Arc<str>,
    /// `None` between a failure and the restart.
    process: watch::Receiver<Option<Arc<Process>>>,
    stop: CancellationToken,
    _stop_on_drop: Arc<DropGuard>,
}

impl Channel {
    pub(crate) async fn start(
        launcher: Arc<Launcher>,
        spec: ChannelSpec,
        options: ChannelOptions,
    ) -> Result<(Self, Incoming), HostError> {
        let (messages, incoming) = mpsc::channel(WAITING_MESSAGES);
        let supervisor = Supervisor {
            launcher,
            spec,
            options,
            messages,
        };
        let (first, name) = supervisor.launch().await?;
        let name = name.as_deref().unwrap_or(&supervisor.spec.name).into();
        let (current, process) = watch::channel(Some(Arc::clone(&first)));
        let stop = CancellationToken::new();
        tokio::spawn(supervisor.run(first, current, stop.clone()));
        let channel = Self {
            name,
            process,
            _stop_on_drop: Arc::new(stop.clone().drop_guard()),
            stop,
        };
        Ok((channel, incoming))
    }

    /// The name that the module gives itself.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Waits for a restart that is under way. A message is never sent twice.
    pub async fn send(&self, text: &str, metadata: Option<Value>) -> Result<(), HostError> {
        let mut current = self.process.clone();
        let is_up = |it: &Option<Arc<Process>>| it.as_ref().is_some_and(|it| !it.has_ended());
        let running = async { current.wait_for(is_up).await.ok()?.clone() };
        let process = timeout(START_LIMIT, running).await.ok().flatten();
        let process = process.ok_or(HostError::Stopped)?;
        let message = json!({"text": text, "metadata": metadata});
        let sent = process.request("send", message, SEND_LIMIT).await;
        if matches!(sent, Err(HostError::TimedOut(_))) {
            process.stop().await;
        }
        sent
    }

    /// Completes when the process is gone.
    pub async fn stop(&self) {
        self.stop.cancel();
        let mut current = self.process.clone();
        while current.changed().await.is_ok() {}
    }
}

struct Supervisor {
    launcher: Arc<Launcher>,
    spec: ChannelSpec,
    options: ChannelOptions,
    messages: Messages,
}

impl Supervisor {
    async fn launch(&self) -> Result<(Arc<Process>, Option<String>), HostError> {
        let Self { spec, options, .. } = self;
        let mut command = self.launcher.command(&spec.folder)?;
        command.envs(options.env.iter().cloned());
        let process = Process::spawn(command, &spec.name, Some(self.messages.clone())).await;
        let process = process.map_err(HostError::spawn)?;
        let entry = json!({
            "file": spec.file.to_string_lossy(),
            "folder": spec.folder.to_string_lossy(),
            "scripts": crate::scripts::read(&spec.folder),
            "listen": options.listen,
            "modules": options.modules.as_ref().map(|folder| folder.to_string_lossy()),
        });
        let name = process.request("startChannel", entry, START_LIMIT).await?;
        Ok((Arc::new(process), name))
    }

    async fn run(
        self,
        mut process: Arc<Process>,
        current: watch::Sender<Option<Arc<Process>>>,
        stop: CancellationToken,
    ) {
        let mut pause = FIRST_PAUSE;
        loop {
            let began = Instant::now();
            let failed = stop.run_until_cancelled(failure_of(&process)).await;
            current.send_replace(None);
            if failed.is_none() {
                let stopped = process.request::<()>("stopChannel", Value::Null, UNLOAD_LIMIT);
                if let Err(error) = stopped.await {
                    tracing::warn!("[{}] did not stop cleanly: {error}", self.spec.name);
                }
            }
            process.stop().await;
            if began.elapsed() > LONGEST_PAUSE {
                pause = FIRST_PAUSE;
            }
            match stop.run_until_cancelled(self.relaunch(&mut pause)).await {
                Some(next) => process = next,
                None => return,
            }
            current.send_replace(Some(Arc::clone(&process)));
        }
    }

    async fn relaunch(&self, pause: &mut Duration) -> Arc<Process> {
        loop {
            sleep(*pause).await;
            *pause = LONGEST_PAUSE.min(*pause * 2);
            match self.launch().await {
                Ok((process, _)) => return process,
                Err(error) => tracing::warn!("[{}] did not restart: {error}", self.spec.name),
            }
        }
    }
}

/// Completes when the process has ended or no longer answers.
async fn failure_of(process: &Process) {
    while timeout(HEARTBEAT, process.ended()).await.is_err() {
        let ping = process.request::<()>("ping", Value::Null, HEARTBEAT);
        if ping.await.is_err() {
            return;
        }
    }
}
