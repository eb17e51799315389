//! The other agents, each a caller of the session.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use actions::Place;
use extension_state::registry::StationId;
use futures::future::AbortHandle;
use page::ChromePages;
use protocol::link::Client;
use session::{Caller, Focus, ToolSession, link::ConnectedClient};

/// Of the clients that have left, the gate remembers what this many have read.
const REMEMBERED: usize = 32;

pub struct Agent {
    pub station: StationId,
    pub client: Client,
    pub caller: Caller,
    pub focus: RefCell<Focus>,
    is_connected: Cell<bool>,
    stoppers: RefCell<Vec<(u64, AbortHandle)>>,
}

#[derive(Default)]
pub struct Agents(RefCell<Vec<Rc<Agent>>>);

impl Agent {
    /// Has `stopper` called if the user cuts the agent off before `work` ends.
    pub async fn stoppable<T>(
        &self,
        id: u64,
        stopper: AbortHandle,
        work: impl Future<Output = T>,
    ) -> T {
        self.stoppers.borrow_mut().push((id, stopper));
        let output = work.await;
        self.stoppers.borrow_mut().retain(|(other, _)| *other != id);
        output
    }
}

impl Agents {
    pub fn of(&self, session: &ToolSession, station: &StationId, client: &Client) -> Rc<Agent> {
        let mut agents = self.0.borrow_mut();
        let is_it = |it: &&Rc<Agent>| it.station == *station && it.client == *client;
        if let Some(known) = agents.iter().find(is_it) {
            return known.clone();
        }
        let caller = session.caller(ChromePages::default(), station.clone());
        let agent = Rc::new(Agent {
            station: station.clone(),
            client: client.clone(),
            caller: caller.named(client.name.clone()),
            focus: RefCell::default(),
            is_connected: Cell::new(true),
            stoppers: RefCell::default(),
        });
        agents.push(agent.clone());
        agent
    }

    /// A client that has left keeps no grant.
    pub fn set_connected(&self, session: &ToolSession, station: &StationId, clients: &[Client]) {
        clients
            .iter()
            .for_each(|client| drop(self.of(session, station, client)));
        let mut agents = self.0.borrow_mut();
        for agent in agents.iter().filter(|it| it.station == *station) {
            agent.is_connected.set(clients.contains(&agent.client));
            if !agent.is_connected.get() {
                agent.caller.retire();
            }
        }
        // One that has never called has read nothing.
        agents.retain(|it| it.is_connected.get() || it.focus.borrow().has_called());
        let gone = agents.iter().filter(|it| !it.is_connected.get()).count();
        let oldest = agents.extract_if(.., |it| !it.is_connected.get());
        oldest.take(gone.saturating_sub(REMEMBERED)).for_each(drop);
    }

    pub fn cut_off(&self, names: &[String]) {
        for agent in self
            .0
            .borrow()
            .iter()
            .filter(|it| names.contains(&it.client.name))
        {
            agent
                .stoppers
                .take()
                .into_iter()
                .for_each(|(_, it)| it.abort());
            agent.caller.retire();
        }
    }

    pub fn revoke(&self, name: &str, place: &Place) {
        let agents = self.0.borrow();
        (agents.iter().filter(|it| it.client.name == name)).for_each(|it| it.caller.revoke(place));
    }

    /// The user cannot tell two connections of one name apart, so they are listed as one.
    pub fn connected(&self) -> Vec<ConnectedClient> {
        let mut listed: Vec<ConnectedClient> = Vec::new();
        for agent in self.0.borrow().iter().filter(|it| it.is_connected.get()) {
            let (name, grants) = (agent.client.name.clone(), agent.caller.grants());
            match listed.iter_mut().find(|it| it.name == name) {
                Some(same) => same.grants.extend(grants),
                None => listed.push(ConnectedClient { name, grants }),
            }
        }
        listed
    }
}
