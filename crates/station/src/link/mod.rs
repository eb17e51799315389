//! The station's end of the link, by which MCP clients and the shell reach the owner's browser.
//!
//! Invariants: nothing is decided here, since the gate is in the browser. A job is sent to the
//! browser again only if the browser has said that it did not act on it.

mod browser;
mod door;
mod jobs;
mod remote;
mod roster;

use std::sync::{Arc, Mutex};
use std::time::Instant;

use protocol::link::{Client, Order, Report, Workflows};
use tokio::sync::{mpsc, watch};

pub use browser::Browser;
pub use door::{Announcement, Door};
pub use jobs::{Call, Update, Updates};
pub use roster::client;

use crate::lock;
use jobs::Jobs;
use roster::Roster;

const NOT_LINKED: &str = "No browser is linked to the station. Ask the user to open Chrome and, in the \
    options of Greenhouse Bridge, sign in to this station as its owner and turn on \"Let other agents use this browser\".";

#[derive(Default)]
pub struct Link {
    state: Mutex<State>,
    workflows: watch::Sender<Workflows>,
}

#[derive(Default)]
struct State {
    browser: Option<mpsc::UnboundedSender<Order>>,
    roster: Roster,
    jobs: Jobs,
}

/// A browser's hold on the link. Dropping it fails the jobs under way.
pub struct Linked {
    link: Arc<Link>,
    pub orders: mpsc::UnboundedReceiver<Order>,
}

/// A client's connection. It is listed until this is dropped.
pub struct Attendance(Arc<Link>, Client);

impl Link {
    /// `None` if another browser has the link.
    pub fn open(self: &Arc<Self>, workflows: Workflows) -> Option<Linked> {
        let (sender, orders) = mpsc::unbounded_channel();
        self.change(|state| {
            state.browser.is_none().then(|| {
                state.browser = Some(sender);
                state.roster.announce_anew();
            })
        })?;
        self.set_workflows(workflows);
        let link = Arc::clone(self);
        Some(Linked { link, orders })
    }

    pub fn is_open(&self) -> bool {
        lock(&self.state).browser.is_some()
    }

    pub fn workflows(&self) -> watch::Receiver<Workflows> {
        self.workflows.subscribe()
    }

    pub fn report(&self, report: Report) {
        match report {
            Report::Workflows(workflows) if self.is_open() => self.set_workflows(workflows),
            Report::Workflows(_) => {}
            Report::Progress { id, message } => self.change(|it| it.jobs.progress(id, &message)),
            Report::Ended { id, ending } => {
                self.change(|it| it.jobs.end(id, ending, Instant::now()));
            }
        }
    }

    pub fn attend(self: &Arc<Self>, client: Client) -> Attendance {
        self.change(|state| state.roster.connect(&client, Instant::now()));
        Attendance(Arc::clone(self), client)
    }

    /// Dropping the updates cancels the call.
    pub fn call(self: &Arc<Self>, call: Call) -> Updates {
        let (waiter, updates) = mpsc::unbounded_channel();
        let (link, watched) = (Arc::clone(self), waiter.clone());
        let is_read = |name: &str| {
            let saved = &self.workflows.borrow().workflows;
            saved.iter().any(|it| it.read_only && it.tool.name == name)
        };
        let is_write = call.is_write(is_read);
        self.change(|state| {
            if state.browser.is_none() {
                return drop(waiter.send(Update::Ended(Err(NOT_LINKED.into()))));
            }
            state.roster.saw(&call.client, Instant::now());
            state.jobs.submit(call, is_write, waiter, Instant::now());
        });
        tokio::spawn(async move {
            watched.closed().await;
            link.change(|state| state.jobs.cancel_abandoned());
        });
        updates
    }

    /// The client gave up on a request whose result was already on its way.
    pub fn missed(&self, client: &Client, request: &str) {
        self.change(|state| state.jobs.missed(client, request));
    }

    /// Lets go of the clients that have been quiet for too long.
    pub fn sweep(&self) {
        self.change(|State { roster, jobs, .. }| {
            // One that waits at a card is not quiet.
            (jobs.clients()).for_each(|client| roster.saw(client, Instant::now()));
            roster.sweep(Instant::now());
        });
    }

    fn set_workflows(&self, new: Workflows) {
        self.workflows
            .send_if_modified(|old| std::mem::replace(old, new) != *old);
    }

    /// Tells the browser whatever follows from the change.
    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let state = &mut *lock(&self.state);
        let outcome = change(state);
        let clients = state
            .roster
            .news()
            .map(|clients| Order::Clients { clients });
        let orders = clients.into_iter().chain(state.jobs.take_orders());
        if let Some(browser) = &state.browser {
            orders.for_each(|order| drop(browser.send(order)));
        }
        outcome
    }
}

impl Drop for Linked {
    fn drop(&mut self) {
        self.link.set_workflows(Workflows::default());
        self.link.change(|state| {
            state.browser = None;
            state.jobs.fail_all(Instant::now());
        });
    }
}

impl Drop for Attendance {
    fn drop(&mut self) {
        self.0.change(|state| state.roster.disconnect(&self.1));
    }
}
