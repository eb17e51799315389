//! One channel at work: its messages go into the inbox, and are answered from there in order.

use std::sync::Arc;
use std::time::Duration;

use plugins::{Channel, ChannelMessage, Incoming, Refusal};
use tokio::sync::Notify;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::inbox::Taker;
use super::{ChannelError, Entry, Role, conversation};
use crate::Station;
use crate::store::{Arrival, Taken, blocking};

const FIRST_PAUSE: Duration = Duration::from_secs(2);
/// Discord revokes a token that connects more than 1,000 times in a day.
const LONGEST_PAUSE: Duration = Duration::from_secs(5 * 60);

pub struct Runner {
    station: Arc<Station>,
    entry: Entry,
    /// Ends the runner once the turn under way has been answered.
    retire: CancellationToken,
    queued: Notify,
}

impl Runner {
    pub fn new(station: Arc<Station>, entry: Entry, retire: CancellationToken) -> Self {
        Self {
            station,
            entry,
            retire,
            queued: Notify::new(),
        }
    }

    pub async fn run(self) {
        let started = self.retire.run_until_cancelled(self.start()).await;
        let Some((taker, channel, mut incoming)) = started else {
            return;
        };
        let (channels, name) = (&self.station.channels, self.entry.name());
        channels.running().insert(name.into(), channel.clone());
        tracing::info!("[{name}] the channel is on");
        let receiving = async {
            while let Some((message, receipt)) = incoming.recv().await {
                match self.queue(&message).await {
                    Ok(()) => receipt.accept(),
                    Err(refusal) => receipt.refuse(&refusal),
                }
            }
        };
        let answering = async {
            self.answer_all(&channel, &taker).await;
            channels.running().remove(name);
            channel.stop().await;
        };
        // Receiving ends once the channel has stopped and its last message is stored.
        tokio::join!(receiving, answering);
        tracing::info!("[{name}] the channel has stopped");
    }

    async fn try_to_start(&self) -> Result<(Taker, Channel, Incoming), ChannelError> {
        let Station {
            channels, plugins, ..
        } = &*self.station;
        let file = channels.folder();
        let taker = blocking(|| Taker::claim(&file, self.entry.name()));
        let taker = taker.map_err(|cause| ChannelError::File { file, cause })?;
        let (channel, incoming) = channels.start(plugins, &self.entry, Role::Listener).await?;
        Ok((taker, channel, incoming))
    }

    async fn start(&self) -> (Taker, Channel, Incoming) {
        let mut pause = FIRST_PAUSE;
        loop {
            match self.try_to_start().await {
                Ok(started) => return started,
                Err(error) => self.warn(format_args!("the channel did not start: {error}")),
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    async fn queue(&self, message: &ChannelMessage) -> Result<(), Refusal> {
        if message.text.trim().is_empty() {
            return Err(Refusal::Blank);
        }
        if !self.admits(message) {
            return Err(Refusal::Sender);
        }
        let (store, id) = (&self.station.store, field(message, "id"));
        let queued = store.queue_channel_message(self.entry.name(), id.as_deref(), message);
        match queued.await {
            Ok(Arrival::Queued) => self.queued.notify_one(),
            Ok(Arrival::Redelivered) => {}
            Ok(Arrival::InboxFull) => return Err(Refusal::Busy),
            Err(error) => return Err(Refusal::Storage(error.to_string())),
        }
        Ok(())
    }

    fn admits(&self, message: &ChannelMessage) -> bool {
        let sender = field(message, "sender");
        let is_allowed = self.entry.settings.admits(sender.as_deref());
        if !is_allowed {
            let who = sender.map_or("an unnamed sender".into(), |id| format!("{id:?}"));
            self.warn(format_args!("ignored {who}, who is not in allowed_senders"));
        }
        is_allowed
    }

    async fn answer_all(&self, channel: &Channel, taker: &Taker) {
        let (store, name) = (&self.station.store, self.entry.name());
        while !self.retire.is_cancelled() {
            match store.take_channel_message(name, &taker.name).await {
                Ok(Some(taken)) => {
                    let taken = Arc::new(taken);
                    // The list of senders may have changed while the message waited.
                    if self.admits(&taken.message) {
                        self.answer(channel, &taken).await;
                    }
                    self.finish(&taken).await;
                }
                Ok(None) => {
                    (self.retire.run_until_cancelled(self.queued.notified())).await;
                }
                Err(error) => {
                    self.warn(format_args!("cannot read the waiting messages: {error}"));
                    self.retire.run_until_cancelled(sleep(FIRST_PAUSE)).await;
                }
            }
        }
    }

    /// Insists, since a message that stayed in the inbox would be answered again.
    async fn finish(&self, taken: &Taken) {
        while let Err(error) = self.station.store.finish_channel_message(taken).await {
            self.warn(format_args!("cannot clear an answered message: {error}"));
            if (self.retire.run_until_cancelled(sleep(FIRST_PAUSE)).await).is_none() {
                return;
            }
        }
    }

    async fn answer(&self, channel: &Channel, taken: &Arc<Taken>) {
        let place = field(&taken.message, "conversation").unwrap_or_default();
        let reply = conversation::reply(&self.station, &self.entry, &place, taken).await;
        let metadata = taken.message.metadata.clone();
        if let Err(error) = channel.send(&reply, Some(metadata)).await {
            let error = self.entry.explain(error);
            self.warn(format_args!("an answer was not delivered: {error}"));
        }
    }

    fn warn(&self, problem: impl std::fmt::Display) {
        tracing::warn!("[{}] {problem}", self.entry.name());
    }
}

/// One of the metadata's fields that the station reads. Some services' ids are numbers.
fn field(message: &ChannelMessage, name: &str) -> Option<String> {
    let value = message.metadata.get(name).filter(|it| !it.is_null())?;
    Some(value.as_str().map_or_else(|| value.to_string(), Into::into))
}
