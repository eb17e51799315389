//! One station's link: takes its orders, and opens it again when it breaks.

use std::{cell::RefCell, collections::HashMap, time::Duration};

use chrome::{runtime, timer};
use client::{Api, ApiError, Chunks, auth, settings::WORKFLOWS};
use extension_state::registry::Station;
use futures::{
    FutureExt, StreamExt, channel::mpsc, future::AbortHandle, select, stream::FuturesUnordered,
};
use protocol::{
    Decoder, Extra,
    link::{self, Ending, JobId, Order, Report},
};
use serde_json::Value;
use session::link::LinkState;

use crate::{hub, job, workflows};

const RETRY_EVERY: Duration = Duration::from_secs(1);
/// For a refusal that only the user or an upgrade can mend.
const RETRY_REFUSED_EVERY: Duration = Duration::from_secs(15);
/// The station sends a ping every 10 seconds.
const SILENCE_LIMIT: Duration = Duration::from_secs(45);

/// Shows the link's state until it is dropped.
struct Shown<'a>(&'a Station);

impl Shown<'_> {
    fn set(&self, state: Option<LinkState>) {
        let (hub, name) = (hub::get(), self.0.base_url.to_string());
        if state != Some(LinkState::Linked) {
            hub.agents.set_connected(&hub.session, &self.0.id, &[]);
        }
        let before = match state {
            Some(state) => hub.stations.borrow_mut().insert(name, state),
            None => hub.stations.borrow_mut().remove(&name),
        };
        if before != state {
            hub.notify();
        }
    }
}

impl Drop for Shown<'_> {
    fn drop(&mut self) {
        self.set(None);
    }
}

/// Runs until it is dropped, which stops its jobs. Chrome would stop a worker that only waits on a
/// request, and nothing that the station sends could wake it, so this also keeps it awake.
pub async fn keep(station: Station) {
    let (api, shown) = (Api::new(station.id.clone()), Shown(&station));
    let linking = async {
        loop {
            let state = match open(&api, &station).await {
                Ok(orders) => {
                    shown.set(Some(LinkState::Linked));
                    serve(&api, orders).await;
                    LinkState::Unreachable
                }
                Err(state) => state,
            };
            shown.set(Some(state));
            timer::sleep(match state {
                LinkState::NotOwner | LinkState::Unsupported => RETRY_REFUSED_EVERY,
                _ => RETRY_EVERY,
            })
            .await;
        }
    };
    runtime::staying_awake(linking).await
}

async fn open(api: &Api, station: &Station) -> Result<Chunks, LinkState> {
    let state_of = |error| match error {
        ApiError::Refused { status: 403, .. } => LinkState::NotOwner,
        ApiError::Refused { status: 409, .. } => LinkState::Taken,
        ApiError::NotAStation => LinkState::Unsupported,
        _ => LinkState::Unreachable,
    };
    let status = auth::status(&station.base_url).await.map_err(state_of)?;
    if !status.extras.contains(&Extra::Link) {
        return Err(LinkState::Unsupported);
    }
    let saved = workflows::listed(WORKFLOWS.get().await);
    let opened = timer::within(SILENCE_LIMIT, api.stream(link::OPEN, &saved)).await;
    opened.ok_or(LinkState::Unreachable)?.map_err(state_of)
}

/// Ends when the stream does, or a report cannot be delivered: the station then fails what is under way.
async fn serve(api: &Api, mut chunks: Chunks) -> Option<()> {
    let hub = hub::get();
    let (reporter, mut reports) = mpsc::unbounded();
    let on_saved = reporter.clone();
    let _watching = WORKFLOWS.watch(move |saved| {
        _ = on_saved.unbounded_send(Report::Workflows(workflows::listed(saved)));
    });
    let stoppers = RefCell::new(HashMap::<JobId, AbortHandle>::new());
    let reporting = async {
        while let Some(report) = reports.next().await {
            if let Report::Ended { id, .. } = &report {
                stoppers.borrow_mut().remove(id);
            }
            deliver(api, report).await.ok()?;
        }
        None
    };
    let obeying = async {
        let (mut decoder, mut jobs) = (Decoder::default(), FuturesUnordered::new());
        loop {
            let chunk = select! {
                chunk = timer::within(SILENCE_LIMIT, chunks.next()).fuse() => chunk??.ok()?,
                () = jobs.select_next_some() => continue,
            };
            let mut orders = Vec::new();
            decoder.push(&chunk, &mut orders).ok()?;
            for order in orders {
                match order {
                    Order::Run { id, client, job } => {
                        let agent = hub.agents.of(&hub.session, api.station_id(), &client);
                        let (stopper, running) = job::start(id, agent, job, reporter.clone());
                        stoppers.borrow_mut().insert(id, stopper);
                        jobs.push(running);
                    }
                    Order::Cancel { id } => stoppers
                        .borrow()
                        .get(&id)
                        .into_iter()
                        .for_each(AbortHandle::abort),
                    Order::Clients { clients } => {
                        hub.agents
                            .set_connected(&hub.session, api.station_id(), &clients);
                        hub.notify();
                    }
                    Order::Ping => {}
                }
            }
        }
    };
    select! {
        ended = reporting.fuse() => ended,
        ended = obeying.fuse() => ended,
    }
}

async fn deliver(api: &Api, report: Report) -> Result<Value, ApiError> {
    match (api.post(link::REPORT, &report).await, report) {
        (
            Err(
                refusal @ ApiError::Refused {
                    status: 400 | 413, ..
                },
            ),
            Report::Ended { id, ending },
        ) => {
            let result = Err(format!("The call ran, but its result is lost: {refusal}"));
            let ending = Ending { result, ..ending };
            api.post(link::REPORT, &Report::Ended { id, ending }).await
        }
        (reply, _) => reply,
    }
}
