//! What is heard from a server between replies: that its tools changed, that it floods, that it ended.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use rmcp::model::{
    ClientCapabilities, ClientConfig, ClientResult, ElicitResult, ElicitationAction, ErrorCode,
    Implementation, ProtocolVersion, ServerNotification, ServerRequest,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleClient, Service};
use tokio_util::sync::CancellationToken;

use super::fault::Fault;
use crate::limits::MIB;
use crate::lock;

const WINDOW: Duration = Duration::from_secs(10);
/// What a server may send in one window beyond that which it was asked for.
const FLOOD_BYTES: usize = 128 * MIB;
/// A line or a message costs this besides, so that 30,000 short ones are a flood too.
pub const MESSAGE_COST: usize = 4096;

/// That of one connection.
#[derive(Default)]
pub struct Pulse {
    is_stale: AtomicBool,
    /// When the window began, and what has come in it.
    traffic: Mutex<Option<(Instant, usize)>>,
    cause: OnceLock<Fault>,
    ended: CancellationToken,
}

impl Pulse {
    pub fn tools_changed(&self) {
        self.is_stale.store(true, Ordering::Relaxed);
    }

    /// Whether the tools have changed since this was last asked.
    pub fn take_staleness(&self) -> bool {
        self.is_stale.swap(false, Ordering::Relaxed)
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale.load(Ordering::Relaxed)
    }

    pub fn count(&self, cost: usize) {
        let mut traffic = lock(&self.traffic);
        let current = traffic.filter(|(since, _)| since.elapsed() < WINDOW);
        let (_, spent) = traffic.insert(current.unwrap_or((Instant::now(), 0)));
        *spent += cost;
        if *spent > FLOOD_BYTES {
            self.end(Fault::Flooded);
        }
    }

    /// The first cause stands.
    pub fn end(&self, cause: Fault) {
        let _ = self.cause.set(cause);
        self.ended.cancel();
    }

    pub fn has_ended(&self) -> bool {
        self.ended.is_cancelled()
    }

    pub async fn ended(&self) -> Fault {
        self.ended.cancelled().await;
        self.cause.get().cloned().unwrap_or(Fault::Closed)
    }
}

/// The station's side of a connection. It offers a server nothing: no sampling, roots or forms.
pub struct Listener {
    pub pulse: Arc<Pulse>,
    /// A program's output is counted as it is read.
    pub counts: bool,
}

impl Listener {
    fn heard(&self) {
        if self.counts {
            self.pulse.count(MESSAGE_COST);
        }
    }
}

impl Service<RoleClient> for Listener {
    async fn handle_request(
        &self,
        request: ServerRequest,
        _: RequestContext<RoleClient>,
    ) -> Result<ClientResult, ErrorData> {
        self.heard();
        match request {
            ServerRequest::PingRequest(_) => Ok(ClientResult::empty(())),
            // Told no, a server can go on without the answer.
            ServerRequest::ElicitRequest(_) => Ok(ClientResult::ElicitResult(ElicitResult::new(
                ElicitationAction::Decline,
            ))),
            other => Err(ErrorData::new(
                ErrorCode::METHOD_NOT_FOUND,
                format!("This client does not offer {}.", other.method()),
                None,
            )),
        }
    }

    async fn handle_notification(
        &self,
        notification: ServerNotification,
        _: NotificationContext<RoleClient>,
    ) -> Result<(), ErrorData> {
        self.heard();
        if matches!(
            notification,
            ServerNotification::ToolListChangedNotification(_)
        ) {
            self.pulse.tools_changed();
        }
        Ok(())
    }

    fn get_info(&self) -> ClientConfig {
        let station = Implementation::new("bridge-station", env!("CARGO_PKG_VERSION"));
        ClientConfig::new(ClientCapabilities::default(), station)
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }
}
