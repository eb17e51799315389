//! One server of `mcp.json`: starting it, starting it again, and ending it.

mod standing;
mod tools;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_util::sync::CancellationToken;

use super::connection::Connection;
use super::entry::{Entry, Plan, Reach, Remote};
use super::fault::Fault;
use super::records::Records;
use super::variables::Secrets;
use super::{Setting, TURN_PATIENCE};

/// For a list that is not known to have changed. What comes later is there for the next turn.
const RELIST_PATIENCE: Duration = Duration::from_millis(300);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// If any of this changes, it is another server.
#[derive(PartialEq)]
pub(super) struct Spec {
    pub name: String,
    pub file: PathBuf,
    pub is_of_project: bool,
    pub entry: Entry,
    pub records: Records,
    pub sign_in: Option<String>,
}

#[derive(Clone)]
enum State {
    New,
    Starting {
        since: Instant,
        setback: Option<Setback>,
    },
    Ready(Arc<Connection>),
    Down(Setback),
}

#[derive(Clone)]
struct Setback {
    fault: Fault,
    /// The starts in a row that have failed.
    failures: u32,
    retry_at: Instant,
}

pub struct Server {
    spec: Spec,
    setting: Arc<Setting>,
    state: watch::Sender<State>,
    stopping: CancellationToken,
}

impl Server {
    pub(super) fn new(spec: Spec, setting: &Arc<Setting>) -> Arc<Self> {
        Arc::new(Self {
            spec,
            setting: Arc::clone(setting),
            state: watch::Sender::new(State::New),
            stopping: CancellationToken::new(),
        })
    }

    pub fn name(&self) -> &str {
        &self.spec.name
    }

    pub fn is_of_project(&self) -> bool {
        self.spec.is_of_project
    }

    pub(super) fn spec(&self) -> &Spec {
        &self.spec
    }

    pub(super) fn setting(&self) -> &Setting {
        &self.setting
    }

    /// Marks its lines in the log.
    pub(super) fn label(&self) -> String {
        format!("mcp {}", self.name())
    }

    pub(super) fn secrets(&self) -> Secrets {
        self.plan()
            .map(|plan| plan.secrets.clone())
            .unwrap_or_default()
    }

    pub(super) fn start_if_new(self: &Arc<Self>) {
        if matches!(self.state(), State::New) {
            self.start();
        }
    }

    /// Starts it if need be, and brings its tools up to date.
    pub(super) async fn refresh(self: &Arc<Self>, patience: Duration) {
        if let State::Ready(connection) = self.state() {
            let wait = if connection.pulse().is_stale() {
                TURN_PATIENCE
            } else {
                RELIST_PATIENCE
            };
            let _ = timeout(wait, connection.relist()).await;
        }
        self.connection(patience).await;
    }

    /// Ends it once its calls are done.
    pub(super) fn retire(self: &Arc<Self>) {
        let server = Arc::clone(self);
        tokio::spawn(async move {
            if let State::Ready(connection) = server.state() {
                connection.idle().await;
            }
            server.stop().await;
        });
    }

    pub(super) async fn stop(&self) {
        self.stopping.cancel();
        let is_over = |state: &State| matches!(state, State::New | State::Down(_));
        let _ = self.state.subscribe().wait_for(is_over).await;
    }

    pub fn sign_out(&self) -> Result<(), String> {
        self.spec.records.sign_out().map_err(unrecorded)
    }

    pub(super) fn forget(&self) -> Result<(), String> {
        self.spec.records.forget().map_err(unrecorded)
    }

    /// Where a sign-in would go, and the server's demand for one.
    pub(super) async fn challenge(self: &Arc<Self>) -> Result<(&Remote, Option<String>), String> {
        let remote = match self.plan().map(|plan| &plan.reach) {
            Some(Reach::Remote(remote)) if !remote.has_own_key() => remote,
            Some(Reach::Remote(_)) => {
                return Err(
                    "its entry has an Authorization header, which takes the place of a sign-in"
                        .into(),
                );
            }
            Some(Reach::Program(_)) => {
                return Err(
                    "it is a program on this computer, which takes its keys from \"env\"".into(),
                );
            }
            None => return Err(self.standing().1.unwrap_or("it is turned off".into())),
        };
        if self.spec.records.challenge().is_none() {
            self.connection(self.setting.start_limit()).await;
        }
        Ok((remote, self.spec.records.challenge()))
    }

    fn plan(&self) -> Option<&Plan> {
        match &self.spec.entry {
            Entry::Usable(plan) => Some(plan),
            _ => None,
        }
    }

    fn state(&self) -> State {
        self.state.borrow().clone()
    }

    /// Starts it if it is due, and waits until `patience` after that start.
    async fn connection(self: &Arc<Self>, patience: Duration) -> Option<Arc<Connection>> {
        let mut states = self.state.subscribe();
        let _ = states
            .wait_for(|it| !matches!(it, State::Ready(it) if it.pulse().has_ended()))
            .await;
        self.start();
        match self.state() {
            // One that hung last time is not waited for again.
            State::Starting {
                setback:
                    Some(Setback {
                        fault: Fault::Silent(_),
                        ..
                    }),
                ..
            } if patience <= TURN_PATIENCE => {}
            State::Starting { since, .. } => {
                // A start that reaches its own limit needs a moment more to say so.
                let deadline = since + patience + Duration::from_millis(100);
                let _ = timeout_at(
                    deadline,
                    states.wait_for(|it| !matches!(it, State::Starting { .. })),
                )
                .await;
            }
            _ => {}
        }
        match self.state() {
            State::Ready(connection) => Some(connection),
            _ => None,
        }
    }

    fn start(self: &Arc<Self>) {
        let Some(plan) = self.plan().filter(|_| !self.stopping.is_cancelled()) else {
            return;
        };
        self.state.send_if_modified(|state| {
            let setback = match state {
                State::New => None,
                State::Down(setback) if setback.retry_at <= Instant::now() => Some(setback.clone()),
                _ => return false,
            };
            let failures = setback.as_ref().map_or(0, |it| it.failures);
            *state = State::Starting {
                since: Instant::now(),
                setback,
            };
            tokio::spawn(Arc::clone(self).run(plan.reach.clone(), failures));
            true
        });
    }

    async fn run(self: Arc<Self>, reach: Reach, failures: u32) {
        let limit = self.setting.start_limit();
        let opening = timeout(limit, Connection::open(&self, &reach));
        let opened = self.stopping.run_until_cancelled(opening).await;
        let (fault, connection) = match opened.unwrap_or(Ok(Err(Fault::Closed))) {
            Ok(Ok(connection)) => {
                let connection = Arc::new(connection);
                self.state
                    .send_replace(State::Ready(Arc::clone(&connection)));
                let ended = self
                    .stopping
                    .run_until_cancelled(connection.pulse().ended())
                    .await;
                (ended.unwrap_or(Fault::Closed), Some(connection))
            }
            Ok(Err(fault)) => (fault, None),
            Err(_) => (Fault::Silent(limit), None),
        };
        if let Some(connection) = &connection {
            connection.close().await;
        }
        if !self.stopping.is_cancelled() {
            self.note_challenge(&fault);
            self.report(&fault, connection.is_some());
        }
        // One that did start is started again as soon as it is needed.
        let failures = if connection.is_some() {
            0
        } else {
            failures + 1
        };
        let pause = Duration::from_secs((1 << failures.min(8)) - 1).min(LONGEST_PAUSE);
        self.state.send_replace(State::Down(Setback {
            fault,
            failures,
            retry_at: Instant::now() + pause,
        }));
    }

    fn note_challenge(&self, fault: &Fault) {
        if let Fault::SignIn(Some(challenge)) = fault {
            self.spec.records.note_challenge(challenge);
        }
    }
}

fn unrecorded(error: std::io::Error) -> String {
    format!("cannot record that in the data folder: {error}")
}
