//! The jobs that the browser is at, and the writes whose results a client may have missed. A client
//! that has timed out sends its call again, and that must not be a second write.

use std::time::Instant;

use actions::Action;
use guidance::MAY_HAVE_HAPPENED;
use protocol::link::{Client, Ending, Job, JobId, Order};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::mpsc;

use crate::limits::{LINK_JOBS, LINK_WRITE_MEMORY, LINK_WRITES_KEPT};

const RAN_ONCE: &str = "This call was sent before, and ran only once; this is that result. Call again to do it a second time.";
const RAN_ELSEWHERE: &str = "Not run: the same call had begun on an earlier connection, which closed before its result. Look at the page, and call again if it is still needed.";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Call {
    pub client: Client,
    pub job: Job,
    /// The client's id for its request, where it never gives one id to two.
    pub request: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Update {
    Progress(String),
    Ended(Result<Value, String>),
}

impl protocol::Line for Update {}

/// Ends with [`Update::Ended`].
pub type Updates = mpsc::UnboundedReceiver<Update>;

impl Call {
    pub(super) fn is_write(&self, is_reading_workflow: impl Fn(&str) -> bool) -> bool {
        match &self.job {
            Job::Tool { name, .. } => {
                Action::named(name).map_or_else(|| !is_reading_workflow(name), Action::is_write)
            }
            Job::Workflow { .. } => true,
        }
    }
}

struct Waiter {
    call: Call,
    updates: mpsc::UnboundedSender<Update>,
    is_repeat: bool,
}

struct Running {
    id: JobId,
    call: Call,
    is_write: bool,
    is_cancelled: bool,
    waiters: Vec<Waiter>,
    progress: Option<String>,
}

struct Written {
    /// The latest to have asked for it.
    call: Call,
    result: Result<Value, String>,
    was_delivered: bool,
    at: Instant,
}

#[derive(Default)]
pub struct Jobs {
    running: Vec<Running>,
    written: Vec<Written>,
    orders: Vec<Order>,
    begun: u64,
}

impl Jobs {
    pub fn take_orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.orders)
    }

    pub fn clients(&self) -> impl Iterator<Item = &Client> {
        (self.running.iter().filter(|it| !it.is_cancelled)).map(|it| &it.call.client)
    }

    pub fn submit(
        &mut self,
        call: Call,
        is_write: bool,
        updates: mpsc::UnboundedSender<Update>,
        now: Instant,
    ) {
        self.cancel_abandoned();
        self.written.retain(|it| now - it.at < LINK_WRITE_MEMORY);
        let mut waiter = Waiter {
            call,
            updates,
            is_repeat: true,
        };
        let call = &waiter.call;
        if let Some(written) = self.written.iter_mut().find(|it| it.is_repeated_by(call)) {
            return written.deliver(waiter);
        }
        if let Some(running) = self.running.iter_mut().find(|it| it.is_repeated_by(call)) {
            (running.progress.iter()).for_each(|it| waiter.tell(Update::Progress(it.clone())));
            return running.waiters.push(waiter);
        }
        if self.running.len() >= LINK_JOBS {
            let refusal =
                format!("Not run: {LINK_JOBS} calls are under way already, which is the limit.");
            return waiter.tell(Update::Ended(Err(refusal)));
        }
        self.begun += 1;
        let (id, call) = (JobId(self.begun), call.clone());
        let (client, job) = (call.client.clone(), call.job.clone());
        self.orders.push(Order::Run { id, client, job });
        waiter.is_repeat = false;
        self.running.push(Running {
            id,
            call,
            is_write,
            is_cancelled: false,
            waiters: vec![waiter],
            progress: None,
        });
    }

    pub fn progress(&mut self, id: JobId, message: &str) {
        if let Some(running) = self.running.iter_mut().find(|it| it.id == id) {
            running.progress = Some(message.to_owned());
            (running.waiters.iter()).for_each(|it| it.tell(Update::Progress(message.to_owned())));
        }
    }

    pub fn cancel_abandoned(&mut self) {
        for running in &mut self.running {
            running.waiters.retain(|it| !it.updates.is_closed());
            if running.waiters.is_empty() && !std::mem::replace(&mut running.is_cancelled, true) {
                self.orders.push(Order::Cancel { id: running.id });
            }
        }
    }

    pub fn end(&mut self, id: JobId, ending: Ending, now: Instant) {
        let Some(running) = self.running.extract_if(.., |it| it.id == id).next() else {
            return;
        };
        if running.is_cancelled && !ending.acted {
            for Waiter { call, updates, .. } in running.waiters {
                self.submit(call, running.is_write, updates, now);
            }
        } else {
            self.conclude(running, ending, now);
        }
    }

    /// The browser has gone, and nothing more will be heard of its jobs.
    pub fn fail_all(&mut self, now: Instant) {
        for running in std::mem::take(&mut self.running) {
            let mut cause = "The browser was closed or unlinked before the call ended.".to_owned();
            if running.is_write {
                cause = format!("{cause} {MAY_HAVE_HAPPENED}");
            }
            let (result, acted) = (Err(cause), running.is_write);
            self.conclude(running, Ending { result, acted }, now);
        }
    }

    pub fn missed(&mut self, client: &Client, request: &str) {
        let is_it =
            |call: &Call| call.client.id == client.id && call.request.as_deref() == Some(request);
        for written in self.written.iter_mut().filter(|it| is_it(&it.call)) {
            written.was_delivered = false;
        }
        for running in &mut self.running {
            running.waiters.retain(|it| !is_it(&it.call));
        }
        self.cancel_abandoned();
    }

    fn conclude(&mut self, running: Running, Ending { result, acted }: Ending, now: Instant) {
        if !acted {
            return (running.waiters.iter()).for_each(|it| it.tell(Update::Ended(result.clone())));
        }
        let mut written = Written {
            call: running.call,
            result,
            was_delivered: false,
            at: now,
        };
        (running.waiters.into_iter()).for_each(|waiter| written.deliver(waiter));
        if self.written.len() >= LINK_WRITES_KEPT {
            let delivered = self.written.iter().position(|it| it.was_delivered);
            self.written.remove(delivered.unwrap_or(0));
        }
        self.written.push(written);
    }
}

impl Waiter {
    fn tell(&self, update: Update) {
        _ = self.updates.send(update);
    }
}

/// A client that has reconnected is known only by its name.
fn is_alike(one: &Call, other: &Call) -> bool {
    one.client.name == other.client.name && one.job == other.job
}

impl Running {
    fn is_repeated_by(&self, call: &Call) -> bool {
        let is_its_own = self.is_cancelled || self.call.client.id == call.client.id;
        self.is_write && is_its_own && is_alike(&self.call, call)
    }
}

impl Written {
    fn is_repeated_by(&self, call: &Call) -> bool {
        let is_same_request = call.request.is_some()
            && (&self.call.client.id, &self.call.request) == (&call.client.id, &call.request);
        (is_same_request || !self.was_delivered) && is_alike(&self.call, call)
    }

    fn deliver(&mut self, waiter: Waiter) {
        if waiter.call.client.id != self.call.client.id {
            // Its gate has not seen what the page said, so it must not read that.
            self.result = Err(RAN_ELSEWHERE.into());
        }
        let result = match self.result.clone() {
            result if !waiter.is_repeat => result,
            Ok(Value::Object(mut fields)) => {
                fields.insert("repeated".into(), RAN_ONCE.into());
                Ok(fields.into())
            }
            Err(error) if error != RAN_ELSEWHERE => Err(format!("{error} {RAN_ONCE}")),
            other => other,
        };
        self.was_delivered |= waiter.updates.send(Update::Ended(result)).is_ok();
        self.call = waiter.call;
    }
}

#[cfg(test)]
mod tests;
