//! The station as an MCP client: the servers in `mcp.json`, and their tools.
//!
//! Invariants: a project's `.mcp.json` is not read until its folder is trusted; whatever a server
//! does costs only its own tools; and no header, variable or token reaches a log or a listing.

mod connection;
mod content;
mod entry;
mod fault;
mod file;
mod legacy_sse;
mod listing;
mod measured;
mod process;
mod pulse;
mod records;
mod remote;
mod roster;
mod server;
mod sign_in;
mod variables;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::future::{BoxFuture, join_all};
use plugins::{Config, Served, ToolServers, Wanted};
use protocol::{CapabilityRequest, CapabilityResult};
use tokio_util::sync::CancellationToken;

pub use self::file::{FILE_NAME, PROJECT_FILE};
use self::roster::Roster;
pub use self::server::Server;
pub use self::sign_in::SignIn;
use crate::lock;
use crate::store::blocking;

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// From a server's start. A turn that comes later goes on without its tools.
const TURN_PATIENCE: Duration = Duration::from_secs(4);

/// What all the servers share.
struct Setting {
    data: PathBuf,
    plugins: Config,
    call_limit: Duration,
    /// False in a command, which has no later turn to offer a slow server's tools in, and no log.
    is_serving: AtomicBool,
}

impl Setting {
    fn is_serving(&self) -> bool {
        self.is_serving.load(Ordering::Relaxed)
    }

    /// Generous, because `npx` and `uvx` download a server the first time that it runs.
    fn start_limit(&self) -> Duration {
        4 * self.plugins.load_limit
    }

    fn patience(&self) -> Duration {
        match self.is_serving() {
            true => TURN_PATIENCE,
            false => self.plugins.load_limit,
        }
    }
}

pub struct Servers {
    setting: Arc<Setting>,
    roster: Mutex<Roster>,
}

impl Servers {
    pub fn new(data: &Path, plugins: Config, call_limit: Duration) -> Self {
        let setting = Setting {
            data: data.to_owned(),
            plugins,
            call_limit,
            is_serving: AtomicBool::new(false),
        };
        Self {
            setting: Arc::new(setting),
            roster: Mutex::default(),
        }
    }

    /// From now on, each server starts as soon as its file names it, and ends when that stops.
    pub fn keep(self: Arc<Self>, stopping: CancellationToken) -> impl Future<Output = ()> {
        self.setting.is_serving.store(true, Ordering::Relaxed);
        async move {
            let mut warned = Vec::new();
            while !stopping.is_cancelled() {
                let (servers, problems) = self.read();
                servers.iter().for_each(Server::start_if_new);
                for problem in problems.iter().filter(|it| !warned.contains(*it)) {
                    tracing::warn!("{}", problem.replace(char::is_control, " "));
                }
                warned = problems;
                stopping
                    .run_until_cancelled(tokio::time::sleep(LOOK_EVERY))
                    .await;
            }
        }
    }

    pub fn named(&self, name: &str) -> Result<Arc<Server>, String> {
        let (servers, problems) = self.read();
        let found = servers.into_iter().find(|server| server.name() == name);
        found.ok_or_else(|| {
            let absent = format!("There is no MCP server named {name:?}; `bridge-station mcp list` shows those that there are.");
            [vec![absent], problems].concat().join("\n")
        })
    }

    /// Writes `entry` into `mcp.json`, and gives that file's path.
    pub fn add(&self, name: &str, entry: &serde_json::Value) -> Result<PathBuf, String> {
        entry::check(name, entry, &self.setting)?;
        let path = self.setting.data.join(FILE_NAME);
        file::add(&path, name, entry).map_err(|fault| fault.to_string())?;
        Ok(path)
    }

    /// Takes a server out of `mcp.json`, with its sign-in and what was accepted of it.
    pub fn remove(&self, name: &str) -> Result<PathBuf, String> {
        let (path, server) = (self.setting.data.join(FILE_NAME), self.named(name));
        if file::remove(&path, name).map_err(|fault| fault.to_string())? {
            let own = server.ok().filter(|server| !server.is_of_project());
            own.map_or(Ok(()), |server| server.forget())?;
            return Ok(path);
        }
        let shared = self.setting.plugins.project.join(PROJECT_FILE);
        server.and_then(|_| {
            Err(format!(
                "{name:?} is the project's; take it out of {}.",
                shared.display()
            ))
        })
    }

    /// The servers as the files have them now, and what is wrong with those.
    fn read(&self) -> (Vec<Arc<Server>>, Vec<String>) {
        blocking(|| lock(&self.roster).renew(&self.setting))
    }
}

impl ToolServers for Servers {
    fn refresh<'a>(&'a self, wanted: &'a Wanted) -> BoxFuture<'a, Served> {
        Box::pin(async move {
            let (servers, problems) = self.read();
            let patience = |server: &Server| match wanted {
                Wanted::All => Some(self.setting.patience()),
                Wanted::Providers(names) => (names.iter().any(|name| server.may_provide(name)))
                    .then(|| self.setting.start_limit()),
            };
            let refreshes = servers
                .iter()
                .filter_map(|it| Some(it.refresh(patience(it)?)));
            join_all(Vec::from_iter(refreshes)).await;
            let mut served = Served {
                problems,
                ..Served::default()
            };
            for server in servers {
                let (described, capabilities) = blocking(|| server.describe());
                served.servers.push(described);
                served.capabilities.extend(capabilities);
            }
            served
        })
    }

    fn call<'a>(
        &'a self,
        request: &'a CapabilityRequest,
    ) -> BoxFuture<'a, Option<CapabilityResult>> {
        Box::pin(async move {
            let (mut servers, _) = self.read();
            servers.retain(|server| server.may_provide(&request.capability));
            // `a__b` is meant sooner than `a`, whose tool would have to begin with `b__`.
            let server = servers
                .into_iter()
                .max_by_key(|server| server.name().len())?;
            Some(server.call(request).await)
        })
    }

    fn shut_down(&self) -> BoxFuture<'_, ()> {
        let servers = lock(&self.roster).take();
        Box::pin(async move { _ = join_all(servers.iter().map(|it| it.stop())).await })
    }
}
