//! The linked browser, as the station's own process reaches it or as a command does.

use std::sync::Arc;

use futures::{StreamExt, stream::BoxStream};
use protocol::link::{Client, Workflows};

use super::{Call, Door, Link, Updates, remote::Remote};

#[derive(Clone)]
pub enum Browser {
    Here(Arc<Link>),
    Remote(Remote),
}

impl Browser {
    /// That of whichever station runs on this data folder, now or later.
    pub fn behind(door: Door) -> reqwest::Result<Self> {
        Remote::new(door).map(Self::Remote)
    }

    /// Dropping the updates cancels the call.
    pub fn call(&self, call: Call) -> Updates {
        match self {
            Self::Here(link) => link.call(call),
            Self::Remote(remote) => remote.call(call),
        }
    }

    /// `None` if no browser is linked.
    pub async fn workflows(&self) -> Option<Workflows> {
        match self {
            Self::Here(link) => link.is_open().then(|| link.workflows().borrow().clone()),
            Self::Remote(remote) => remote.workflows().await,
        }
    }

    /// Has an item whenever the workflows change. `client` counts as connected while it lasts.
    pub fn watch(&self, client: Option<Client>) -> BoxStream<'static, ()> {
        match self {
            Self::Here(link) => {
                let state = (link.workflows(), client.map(|it| link.attend(it)));
                let next = |mut state: (tokio::sync::watch::Receiver<_>, _)| async {
                    state.0.changed().await.ok().map(|()| ((), state))
                };
                futures::stream::unfold(state, next).boxed()
            }
            Self::Remote(remote) => remote.watch(client),
        }
    }

    /// The client gave up on a request, perhaps after its result was sent.
    pub async fn missed(&self, client: Client, request: String) {
        match self {
            Self::Here(link) => link.missed(&client, &request),
            Self::Remote(remote) => remote.missed(client, request).await,
        }
    }
}
