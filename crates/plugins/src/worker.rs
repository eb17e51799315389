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

struct Instance {
    process: Process,
    /// It gets no more calls, and is killed when those that it has are over.
    abandoned: CancellationToken,
}

pub struct Worker {
    launcher: Arc<Launcher>,
    name: String,
    folder: PathBuf,
    entry: PathBuf,
    instance: Mutex<Option<Arc<Instance>>>,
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
            instance: Mutex::default(),
            calls: RwLock::default(),
            unloaded: CancellationToken::new(),
        }
    }

    /// The first start. It also tells which files Node read, whether or not they loaded.
    pub async fn load(&self) -> (Result<Exported, HostError>, Vec<PathBuf>) {
        let instance = match self.spawn().await {
            Ok(instance) => instance,
            Err(error) => return (Err(error), Vec::new()),
        };
        let exported = self.load_into(&instance).await;
        let files = match exported {
            Ok(_) | Err(HostError::Threw(_)) => {
                let limit = self.launcher.config.load_limit;
                let files = instance.process.request("loadedFiles", Value::Null, limit);
                files.await.unwrap_or_default()
            }
            Err(_) => Vec::new(),
        };
        match exported {
            Ok(_) => *self.instance.lock().await = Some(instance),
            Err(_) => instance.process.stop().await,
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
        let instance = self.responsive().await.map_err(CallError::Failed)?;
        let call = json!({"capability": capability, "input": input, "limit": RESULT_BYTES});
        let outcome = instance.process.request("call", call, limit).await;
        if !matches!(outcome, Ok(_) | Err(HostError::Threw(_))) {
            self.abandon(&instance).await;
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

    /// Runs `onUnload` and ends the process.
    pub async fn unload(&self) {
        self.unloaded.cancel();
        let Some(instance) = self.instance.lock().await.take() else {
            return;
        };
        let unloaded = instance
            .process
            .request("unload", Value::Null, UNLOAD_LIMIT);
        if let Err(error @ (HostError::Threw(_) | HostError::TimedOut(_))) =
            unloaded.await.map(|(): ()| ())
        {
            tracing::warn!("[{}] onUnload failed: {error}", self.name);
        }
        instance.process.stop().await;
    }

    /// A process that has just answered a ping. A call may not be repeated, since it may have had
    /// its effect, so it must not be handed to a process that is already dead or spinning.
    async fn responsive(&self) -> Result<Arc<Instance>, HostError> {
        let limit = self.launcher.config.call_limit;
        let mut failure = HostError::Stopped;
        for _ in 0..ATTEMPTS {
            let instance = self.current().await?;
            let ping = instance.process.request::<()>("ping", Value::Null, limit);
            match instance.abandoned.run_until_cancelled(ping).await {
                Some(Ok(())) => return Ok(instance),
                Some(Err(error)) => failure = error,
                None => {}
            }
            self.abandon(&instance).await;
        }
        Err(failure)
    }

    async fn current(&self) -> Result<Arc<Instance>, HostError> {
        let mut slot = self.instance.lock().await;
        if let Some(instance) = &*slot {
            return Ok(Arc::clone(instance));
        }
        if self.unloaded.is_cancelled() {
            return Err(HostError::Stopped);
        }
        let instance = self.spawn().await?;
        self.load_into(&instance).await?;
        Ok(Arc::clone(slot.insert(instance)))
    }

    async fn abandon(&self, instance: &Arc<Instance>) {
        let mut slot = self.instance.lock().await;
        slot.take_if(|current| Arc::ptr_eq(current, instance));
        instance.abandoned.cancel();
    }

    async fn spawn(&self) -> Result<Arc<Instance>, HostError> {
        let command = self.launcher.command(&self.folder)?;
        let process = Process::spawn(command, &self.name, None).await;
        Ok(Arc::new(Instance {
            process: process.map_err(HostError::spawn)?,
            abandoned: CancellationToken::new(),
        }))
    }

    async fn load_into(&self, instance: &Instance) -> Result<Exported, HostError> {
        let (file, folder) = (self.entry.to_string_lossy(), self.folder.to_string_lossy());
        let entry =
            json!({"file": file, "folder": folder, "scripts": crate::scripts::read(&self.folder)});
        let limit = self.launcher.config.load_limit;
        instance.process.request("load", entry, limit).await
    }
}
