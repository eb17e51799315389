//! One Node process: requests go in, replies come out, and it ends with a known cause.

mod group;
mod link;
mod output;

use std::collections::HashMap;
use std::process::{ExitStatus, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use std::{future, io};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::io::{AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::net::tcp::{ReadHalf, WriteHalf};
use tokio::process::{Child, Command};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

pub use self::group::Group;
use self::link::{Invitation, Line};
pub use self::output::read_output;
use crate::config::RESULT_BYTES;
use crate::{ChannelMessage, HostError, Receipt, Refusal};

/// For an exit status, and for the last of the output, once the socket has closed.
const LINGER: Duration = Duration::from_secs(2);

type Reply = oneshot::Sender<Result<Value, HostError>>;

/// Dropping it kills the process.
pub struct Process {
    next_id: AtomicU64,
    shared: Arc<Shared>,
}

pub type Messages = mpsc::Sender<(ChannelMessage, Receipt)>;

struct Shared {
    requests: mpsc::UnboundedSender<String>,
    label: String,
    messages: Option<Messages>,
    waiting: Mutex<HashMap<u64, Reply>>,
    stop: CancellationToken,
    flooded: CancellationToken,
    /// Set before `ended` is cancelled.
    cause: OnceLock<HostError>,
    ended: CancellationToken,
}

impl Process {
    /// `label` marks its lines in the log. Requests can be made at once.
    pub async fn spawn(
        mut command: Command,
        label: &str,
        messages: Option<Messages>,
    ) -> io::Result<Self> {
        let invitation = Invitation::new().await?;
        let group = Group::around(&mut command)?;
        let child = command
            .env("BRIDGE_HOST_LINK", invitation.address()?)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        let (requests, queue) = mpsc::unbounded_channel();
        let shared = Arc::new(Shared {
            label: label.to_owned(),
            messages,
            requests,
            waiting: Mutex::default(),
            stop: CancellationToken::new(),
            flooded: CancellationToken::new(),
            cause: OnceLock::new(),
            ended: CancellationToken::new(),
        });
        tokio::spawn(Arc::clone(&shared).supervise(child, group, invitation, queue));
        Ok(Self {
            next_id: AtomicU64::new(0),
            shared,
        })
    }

    pub async fn request<T: DeserializeOwned>(
        &self,
        method: &str,
        params: Value,
        limit: Duration,
    ) -> Result<T, HostError> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (reply, replied) = oneshot::channel();
        self.shared.waiting().insert(id, reply);
        let request = json!({"id": id, "method": method, "params": params});
        // A process that has ended is noticed below.
        let _ = self.shared.requests.send(format!("{request}\n"));
        let outcome = tokio::select! {
            biased;
            Ok(outcome) = replied => outcome,
            cause = self.ended() => Err(cause),
            () = tokio::time::sleep(limit) => Err(HostError::TimedOut(limit)),
        };
        serde_json::from_value(outcome?).map_err(|_| HostError::Garbled)
    }

    /// Completes when the process and all that it started are gone.
    pub async fn ended(&self) -> HostError {
        self.shared.ended.cancelled().await;
        let cause = self.shared.cause.get();
        cause.cloned().unwrap_or(HostError::Stopped)
    }

    pub fn has_ended(&self) -> bool {
        self.shared.ended.is_cancelled()
    }

    pub async fn stop(&self) {
        self.shared.stop.cancel();
        self.ended().await;
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.shared.stop.cancel();
    }
}

impl Shared {
    fn waiting(&self) -> MutexGuard<'_, HashMap<u64, Reply>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn supervise(
        self: Arc<Self>,
        mut child: Child,
        group: Group,
        invitation: Invitation,
        queue: mpsc::UnboundedReceiver<String>,
    ) {
        let (shared, streams) = (
            Arc::clone(&self),
            child.stdout.take().zip(child.stderr.take()),
        );
        let mut printing = tokio::spawn(async move {
            if let Some((out, err)) = streams {
                let Self { label, flooded, .. } = &*shared;
                let log = |line: &str| tracing::info!("[{label}] {line}");
                tokio::join!(
                    read_output(label, out, flooded, log),
                    read_output(label, err, flooded, log)
                );
            }
        });
        let cause = tokio::select! {
            cause = self.converse(&mut child, invitation, queue) => cause,
            () = self.flooded.cancelled() => HostError::Flooded,
            () = self.stop.cancelled() => HostError::Stopped,
        };
        let _ = child.kill().await;
        let _ = timeout(LINGER, group.kill()).await;
        let _ = timeout(LINGER, &mut printing).await;
        printing.abort();
        if cause != HostError::Stopped {
            tracing::warn!("[{}] {cause}", self.label);
        }
        let _ = self.cause.set(cause);
        self.ended.cancel();
    }

    async fn converse(
        &self,
        child: &mut Child,
        invitation: Invitation,
        queue: mpsc::UnboundedReceiver<String>,
    ) -> HostError {
        let mut socket: TcpStream = tokio::select! {
            accepted = invitation.accept() => match accepted {
                Ok(socket) => socket,
                Err(error) => return HostError::spawn(error),
            },
            status = child.wait() => return exited(status),
        };
        let (incoming, outgoing) = socket.split();
        let closed = tokio::select! {
            closed = self.read_lines(incoming) => closed,
            () = write_requests(outgoing, queue) => Ok(()),
        };
        match closed {
            Ok(()) => timeout(LINGER, child.wait())
                .await
                .map_or(HostError::Garbled, exited),
            Err(cause) => cause,
        }
    }

    async fn read_lines(&self, socket: ReadHalf<'_>) -> Result<(), HostError> {
        let mut socket = BufReader::new(socket);
        while let Some(line) = link::read(&mut socket).await? {
            match line {
                Line::Returned { id, value } => self.reply(id, Ok(value)),
                Line::Threw { id, error } => self.reply(id, Err(HostError::Threw(error))),
                Line::Message { id, text, metadata } => {
                    self.deliver(id, ChannelMessage { text, metadata })
                }
                Line::Crashed { error } => return Err(HostError::Crashed(error)),
            }
        }
        Ok(())
    }

    fn reply(&self, id: u64, outcome: Result<Value, HostError>) {
        if let Some(reply) = self.waiting().remove(&id) {
            let _ = reply.send(outcome);
        }
    }

    /// Never waits for room: replies come on the same socket, and the reader may be awaiting one.
    fn deliver(&self, id: u64, message: ChannelMessage) {
        let Some(messages) = &self.messages else {
            return;
        };
        let receipt = Receipt::new(id, self.label.clone(), self.requests.clone());
        if message.text.len() > RESULT_BYTES {
            receipt.refuse(&Refusal::TooLarge);
        } else if let Err(unsent) = messages.try_send((message, receipt)) {
            unsent.into_inner().1.refuse(&Refusal::Busy);
        }
    }
}

/// Never completes: it is the reader that learns how the process ended.
async fn write_requests(mut socket: WriteHalf<'_>, mut queue: mpsc::UnboundedReceiver<String>) {
    while let Some(request) = queue.recv().await {
        let _ = socket.write_all(request.as_bytes()).await;
    }
    future::pending().await
}

fn exited(status: io::Result<ExitStatus>) -> HostError {
    HostError::Exited(status.map_or_else(|error| error.to_string(), |status| status.to_string()))
}
