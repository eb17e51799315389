//! Keeps one version of a plugin's code ready to answer, through crashes and hangs.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use protocol::CapabilityResult;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{Mutex, RwLock};
use tokio_util::sync::CancellationToken;

use crate::HostError;
use crate::config::{RESULT_BYTES, UNLOAD_LIMIT};
use crate::launcher::Launcher;
use crate::process::Process;

/// How many processes one call tries before it gives up on finding one that answers.
const ATTEMPTS: usize = 3;

/// What the code says about itself.
#[derive(Deserialize)]
pub struct Exported {
    pub name: Option<String>,
    pub version: Option<String>,
    pub capabilities: Vec<ExportedHandler>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ExportedHandler {
    pub name: String,
    pub description: String,
    pub input_schema: Value,
    pub read_only: bool,
    pub timeout_seconds: Option<u64>,
}

pub enum CallError {
    /// The call was not made, because the plugin has been unloaded.
    Unloaded,
    Failed(HostError),
}

struct Run {
    process: Process,
    /// It gets no more calls, and is killed when those that it has are over.
    abandoned: CancellationToken,
}

pub struct Worker {
    launcher: Arc<Launcher>,
    name: String,
    folder: PathBuf,
    entry: PathBuf,
    run: Mutex<Option<Arc<Run>>>,
    /// Read for the length of each call, so that unloading can wait for them.
    calls: RwLock<()>,
    unloaded: CancellationToken,
}

impl Worker {
    pub fn new(launcher: Arc<Launcher>, name: String, folder: PathBuf, entry: PathBuf) -> Self {
        Self {
            launcher,
            name,
            folder,
            entry,
            run: Mutex::default(),
            calls: RwLock::default(),
            unloaded: CancellationToken::new(),
        }
    }

    /// The first start. It also tells which files Node read, whether or not they loaded.
    pub async fn load(&self) -> (Result<Exported, HostError>, Vec<PathBuf>) {
        let run = match self.spawn().await {
            Ok(run) => run,
            Err(error) => return (Err(error), Vec::new()),
        };
        let exported = self.load_into(&run).await;
        let files = match exported {
            Ok(_) | Err(HostError::Threw(_)) => {
                let limit = self.launcher.config.load_limit;
                let files = run.process.request("loadedFiles", Value::Null, limit);
                files.await.unwrap_or_default()
            }
            Err(_) => Vec::new(),
        };
        match exported {
            Ok(_) => *self.run.lock().await = Some(run),
            Err(_) => run.process.stop().await,
        }
        (exported, files)
    }

    pub async fn call(
        &self,
        capability: &str,
        input: &Value,
        limit: Duration,
    ) -> Result<CapabilityResult, CallError> {
        let _under_way = self.calls.try_read().map_err(|_| CallError::Unloaded)?;
        if self.unloaded.is_cancelled() {
            return Err(CallError::Unloaded);
        }
        let run = self.responsive().await.map_err(CallError::Failed)?;
        let call = json!({"capability": capability, "input": input, "limit": RESULT_BYTES});
        let outcome = run.process.request("call", call, limit).await;
        if !matches!(outcome, Ok(_) | Err(HostError::Threw(_))) {
            self.abandon(&run).await;
        }
        outcome.map_err(CallError::Failed)
    }

    /// Unloads it now or, if calls are under way, in the background once they are over.
    pub async fn retire(self: Arc<Self>) {
        if let Ok(_idle) = self.calls.try_write() {
            return self.unload().await;
        }
        tokio::spawn(async move {
            let _idle = self.calls.write().await;
            self.unload().await;
        });
    }

    pub async fn unload(&self) {
        self.unloaded.cancel();
        self.rest().await;
    }

    /// Runs `onUnload` and ends the process. The next call, if one is allowed, starts another.
    pub async fn rest(&self) {
        let Some(run) = self.run.lock().await.take() else {
            return;
        };
        let unloaded = run.process.request("unload", Value::Null, UNLOAD_LIMIT);
        if let Err(error @ (HostError::Threw(_) | HostError::TimedOut(_))) =
            unloaded.await.map(|(): ()| ())
        {
            tracing::warn!("[{}] onUnload failed: {error}", self.name);
        }
        run.process.stop().await;
    }

    /// A process that has just answered a ping. A call may not be repeated, since it may have had
    /// its effect, so it must not be handed to a process that is already dead or spinning.
    async fn responsive(&self) -> Result<Arc<Run>, HostError> {
        let limit = self.launcher.config.call_limit;
        let mut failure = HostError::Stopped;
        for _ in 0..ATTEMPTS {
            let run = self.current().await?;
            let ping = run.process.request::<()>("ping", Value::Null, limit);
            match run.abandoned.run_until_cancelled(ping).await {
                Some(Ok(())) => return Ok(run),
                Some(Err(error)) => failure = error,
                None => {}
            }
            self.abandon(&run).await;
        }
        Err(failure)
    }

    async fn current(&self) -> Result<Arc<Run>, HostError> {
        let mut slot = self.run.lock().await;
        if let Some(run) = &*slot {
            return Ok(Arc::clone(run));
        }
        if self.unloaded.is_cancelled() {
            return Err(HostError::Stopped);
        }
        let run = self.spawn().await?;
        self.load_into(&run).await?;
        Ok(Arc::clone(slot.insert(run)))
    }

    async fn abandon(&self, run: &Arc<Run>) {
        let mut slot = self.run.lock().await;
        slot.take_if(|current| Arc::ptr_eq(current, run));
        run.abandoned.cancel();
    }

    async fn spawn(&self) -> Result<Arc<Run>, HostError> {
        let command = self.launcher.command(&self.folder)?;
        let process = Process::spawn(command, &self.name, None).await;
        Ok(Arc::new(Run {
            process: process.map_err(HostError::spawn)?,
            abandoned: CancellationToken::new(),
        }))
    }

    async fn load_into(&self, run: &Run) -> Result<Exported, HostError> {
        let (file, folder) = (self.entry.to_string_lossy(), self.folder.to_string_lossy());
        let entry = json!({"file": file, "folder": folder});
        let limit = self.launcher.config.load_limit;
        run.process.request("load", entry, limit).await
    }
}
