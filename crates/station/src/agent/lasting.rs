//! Turns that outlast the request that began them, so that another reader can take one over.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use protocol::{Event, SessionId};
use tokio::sync::mpsc;

use super::{Events, Sender};
use crate::lock;
use crate::store::{User, UserId};

#[derive(Default)]
pub struct LastingTurns(Mutex<HashMap<(UserId, SessionId), Weak<Feed>>>);

#[derive(Default)]
struct Feed {
    state: Mutex<(Vec<Event>, Vec<Sender>)>,
}

impl LastingTurns {
    /// The turn is cancelled once nobody has been reading it for `grace`.
    pub fn keep(
        &self,
        user: &User,
        session: SessionId,
        mut events: Events,
        grace: Duration,
    ) -> Events {
        let feed = Arc::new(Feed::default());
        let mut feeds = lock(&self.0);
        feeds.retain(|_, feed| feed.strong_count() > 0);
        feeds.insert((user.id.clone(), session), Arc::downgrade(&feed));
        let first = feed.attach();
        tokio::spawn(async move {
            let relay = async {
                while let Some(event) = events.recv().await {
                    let (so_far, readers) = &mut *lock(&feed.state);
                    readers.retain(|reader| reader.send(event.clone()).is_ok());
                    so_far.push(event);
                }
            };
            tokio::select! {
                () = relay => {}
                () = feed.deserted_for(grace) => {}
            }
        });
        first
    }

    /// All the events of the session's running turn, from its first.
    pub fn attach(&self, user: &UserId, session: &SessionId) -> Option<Events> {
        let feed = lock(&self.0)
            .get(&(user.clone(), session.clone()))?
            .upgrade()?;
        Some(feed.attach())
    }
}

impl Feed {
    fn attach(&self) -> Events {
        let (reader, events) = mpsc::unbounded_channel();
        let (so_far, readers) = &mut *lock(&self.state);
        (so_far.iter()).for_each(|event| drop(reader.send(event.clone())));
        readers.push(reader);
        events
    }

    fn reader(&self) -> Option<Sender> {
        let readers = &lock(&self.state).1;
        readers.iter().find(|reader| !reader.is_closed()).cloned()
    }

    async fn deserted_for(&self, grace: Duration) {
        while let Some(reader) = self.reader() {
            reader.closed().await;
            if self.reader().is_none() {
                tokio::time::sleep(grace).await;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_turn_is_deserted_only_once_its_last_reader_has_gone() {
        let feed = Feed::default();
        lock(&feed.state).0.push(Event::StepStart);
        let (first, mut second) = (feed.attach(), feed.attach());
        assert_eq!(second.recv().await, Some(Event::StepStart));
        let mut deserted = std::pin::pin!(feed.deserted_for(Duration::ZERO));
        assert!(futures::poll!(&mut deserted).is_pending());
        drop(first);
        assert!(futures::poll!(&mut deserted).is_pending());
        drop(second);
        deserted.await;
    }
}
