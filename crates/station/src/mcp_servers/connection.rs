//! One connection to a server, from its handshake to its end.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResult, JsonObject, ProtocolVersion, SubscriptionFilter,
};
use rmcp::service::RunningService;
use rmcp::transport::Transport;
use rmcp::{ClientLifecycleMode, ClientServiceExt, Peer, RoleClient};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::entry::{Program, Reach, Remote};
use super::fault::Fault;
use super::legacy_sse::LegacySse;
use super::listing::Listing;
use super::process::{self, LINGER};
use super::pulse::{Listener, Pulse};
use super::server::Server;
use crate::lock;

/// Dropping it ends the server's program.
pub struct Connection {
    service: RunningService<RoleClient, Listener>,
    life: Life,
    listing: Mutex<Arc<Listing>>,
    /// Held while the tools are being listed.
    relisting: tokio::sync::Mutex<()>,
    list_limit: Duration,
    /// Shared by the calls under way.
    calls: tokio::sync::RwLock<()>,
}

/// The pulse of one attempt, and the task that ends with its program.
#[derive(Default)]
struct Life {
    pulse: Arc<Pulse>,
    program: Mutex<Option<JoinHandle<()>>>,
}

impl Drop for Life {
    fn drop(&mut self) {
        self.pulse.end(Fault::Closed);
    }
}

impl Life {
    /// Gives up on `work` when the server ends, and then knows best why.
    async fn during<T>(&self, work: impl Future<Output = Result<T, Fault>>) -> Result<T, Fault> {
        let done = tokio::select! {
            biased;
            done = work => done,
            cause = self.pulse.ended() => return Err(cause),
        };
        if !matches!(done, Err(Fault::Closed)) {
            return done;
        }
        // A program's output closes a moment before its exit status is known.
        let wait = if lock(&self.program).is_some() {
            LINGER
        } else {
            Duration::ZERO
        };
        Err(timeout(wait, self.pulse.ended())
            .await
            .unwrap_or(Fault::Closed))
    }

    async fn greet(
        self,
        transport: impl Transport<RoleClient> + 'static,
        mode: ClientLifecycleMode,
    ) -> Result<Greeted, Fault> {
        let counts = lock(&self.program).is_none();
        let listener = Listener {
            pulse: Arc::clone(&self.pulse),
            counts,
        };
        let greeting =
            async { Ok(Box::pin(listener.serve_with_lifecycle(transport, mode)).await?) };
        Ok((self.during(greeting).await?, self))
    }
}

type Greeted = (RunningService<RoleClient, Listener>, Life);

impl Connection {
    pub async fn open(server: &Server, reach: &Reach) -> Result<Self, Fault> {
        let (service, life) = match reach {
            Reach::Program(program) => greet_program(server, program).await?,
            Reach::Remote(remote) => greet_remote(server, remote).await?,
        };
        let info = service.peer_info();
        let tools = info.as_ref().and_then(|it| it.capabilities.tools.as_ref());
        let is_stateless = info
            .as_ref()
            .is_some_and(|it| !it.protocol_version.has_initialize());
        if is_stateless && tools.is_some_and(|it| it.list_changed == Some(true)) {
            tokio::spawn(listen(service.peer().clone(), Arc::clone(&life.pulse)));
        }
        let listing = match life.during(Listing::read(service.peer())).await {
            Err(Fault::Refused(_)) if tools.is_none() => Listing::default(),
            listed => listed?,
        };
        Ok(Self {
            service,
            life,
            listing: Mutex::new(Arc::new(listing)),
            relisting: tokio::sync::Mutex::default(),
            list_limit: server.setting().start_limit(),
            calls: tokio::sync::RwLock::default(),
        })
    }

    pub fn pulse(&self) -> &Pulse {
        &self.life.pulse
    }

    pub fn listing(&self) -> Arc<Listing> {
        Arc::clone(&lock(&self.listing))
    }

    /// Lists the tools anew, in a task that outlasts an impatient caller.
    pub fn relist(self: &Arc<Self>) -> JoinHandle<()> {
        let this = Arc::clone(self);
        tokio::spawn(async move {
            let (_held, has_waited) = match this.relisting.try_lock() {
                Ok(held) => (held, false),
                Err(_) => (this.relisting.lock().await, true),
            };
            let is_stale = this.pulse().take_staleness();
            if has_waited && !is_stale {
                return;
            }
            match this
                .within(this.list_limit, Listing::read(this.service.peer()))
                .await
            {
                Ok(listing) => *lock(&this.listing) = Arc::new(listing),
                // What is known still holds. Some servers answer nothing while they work on a call.
                Err(Fault::Refused(_)) if !is_stale => {}
                Err(Fault::Silent(_)) if !is_stale && this.calls.try_write().is_err() => {}
                Err(fault) => this.pulse().end(fault),
            }
        })
    }

    /// Whether the listing may be behind what the server has announced.
    pub fn is_behind(&self) -> bool {
        self.pulse().is_stale() || self.relisting.try_lock().is_err()
    }

    /// If it is dropped or runs out of time, the server is told that it is cancelled.
    pub async fn call(
        &self,
        tool: &str,
        input: JsonObject,
        limit: Duration,
    ) -> Result<CallToolResult, Fault> {
        let _under_way = self.calls.read().await;
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(input);
        let called = self
            .within(limit, async { Ok(self.service.call_tool(request).await?) })
            .await;
        if let Err(fault @ (Fault::Closed | Fault::Unreachable(_))) = &called {
            self.pulse().end(fault.clone());
        }
        called
    }

    /// Waits until no call is under way.
    pub async fn idle(&self) {
        drop(self.calls.write().await);
    }

    pub async fn close(&self) {
        self.service.cancellation_token().cancel();
        self.pulse().end(Fault::Closed);
        let program = lock(&self.life.program).take();
        if let Some(program) = program {
            let _ = program.await;
        }
    }

    async fn within<T>(
        &self,
        limit: Duration,
        work: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, Fault> {
        timeout(limit, self.life.during(work))
            .await
            .unwrap_or(Err(Fault::Silent(limit)))
    }
}

fn stateless() -> Vec<ProtocolVersion> {
    vec![ProtocolVersion::LATEST]
}

/// `initialize` comes first, because many programs crash on another request before it, or ignore that.
async fn greet_program(server: &Server, program: &Program) -> Result<Greeted, Fault> {
    let attempt = async |mode| {
        let life = Life::default();
        let (transport, task) = process::spawn(server, program, &life.pulse)?;
        *lock(&life.program) = Some(task);
        life.greet(transport, mode).await
    };
    match attempt(ClientLifecycleMode::Initialize).await {
        Err(refusal @ Fault::Refused(_)) => {
            let mode = ClientLifecycleMode::Discover {
                preferred_versions: stateless(),
            };
            attempt(mode).await.map_err(|_| refusal)
        }
        greeted => greeted,
    }
}

/// Tries each generation of the protocol, newest first, since an entry's `type` is often wrong.
async fn greet_remote(server: &Server, remote: &Remote) -> Result<Greeted, Fault> {
    let is_final = |greeted: &Result<Greeted, Fault>| {
        matches!(
            greeted,
            Ok(_) | Err(Fault::SignIn(_) | Fault::Unreachable(_) | Fault::Flooded)
        )
    };
    let http = remote.client(&server.spec().records).await?;
    let attempt = |mode| Life::default().greet(remote.transport(http.clone()), mode);
    let newest = attempt(ClientLifecycleMode::Auto {
        preferred_versions: stateless(),
        legacy_version: None,
    })
    .await;
    if is_final(&newest) {
        return newest;
    }
    let older = attempt(ClientLifecycleMode::Initialize).await;
    if is_final(&older) {
        return older;
    }
    let life = Life::default();
    let oldest = match LegacySse::open(http.clone(), &remote.url, Arc::clone(&life.pulse)).await {
        Ok(transport) => life.greet(transport, ClientLifecycleMode::Initialize).await,
        Err(fault) => Err(fault),
    };
    if is_final(&oldest) { oldest } else { newest }
}

/// A stateless server announces changes only to a client that has subscribed to them.
async fn listen(peer: Peer<RoleClient>, pulse: Arc<Pulse>) {
    let mut filter = SubscriptionFilter::default();
    filter.tools_list_changed = Some(true);
    let listening = async {
        // If it fails or ends, a change is still found when the tools are listed for a turn.
        let mut subscription = peer.listen(filter).await.ok()?;
        while subscription.next().await.ok()?.is_some() {
            pulse.tools_changed();
        }
        Some(())
    };
    tokio::select! {
        _ = listening => {}
        _ = pulse.ended() => {}
    }
}
