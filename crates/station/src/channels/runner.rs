//! One channel at work: its messages go into the inbox, and are answered from there in order.

use std::sync::Arc;
use std::time::Duration;

use plugins::{Channel, ChannelMessage, Incoming};
use tokio::sync::Notify;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::{Entry, Role, conversation};
use crate::Station;
use crate::store::Arrival;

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
        let Some((channel, mut incoming)) = started else {
            return;
        };
        let (channels, name) = (&self.station.channels, self.entry.name());
        channels.running().insert(name.into(), channel.clone());
        tracing::info!("[{name}] the channel is on");
        let receiving = async {
            while let Some(message) = incoming.recv().await {
                self.queue(&message).await;
            }
        };
        let answering = async {
            self.answer_all(&channel).await;
            channels.running().remove(name);
            channel.stop().await;
        };
        tokio::select! {
            () = receiving => {}
            () = answering => {}
        }
        while let Ok(message) = incoming.try_recv() {
            self.queue(&message).await;
        }
        tracing::info!("[{name}] the channel has stopped");
    }

    async fn start(&self) -> (Channel, Incoming) {
        let Station {
            channels, plugins, ..
        } = &*self.station;
        let mut pause = FIRST_PAUSE;
        loop {
            match channels.start(plugins, &self.entry, Role::Listener).await {
                Ok(started) => return started,
                Err(error) => self.warn(format_args!("the channel did not start: {error}")),
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    async fn queue(&self, message: &ChannelMessage) {
        if message.text.trim().is_empty() || !self.admits(message) {
            return;
        }
        let (store, id) = (&self.station.store, field(message, "id"));
        match store
            .queue_channel_message(self.entry.name(), id.as_deref(), message)
            .await
        {
            Ok(Arrival::Queued) => self.queued.notify_one(),
            Ok(Arrival::Redelivered) => {}
            Ok(Arrival::InboxFull) => self.warn("a message was dropped: too many are waiting"),
            Err(error) => self.warn(format_args!("a message was dropped: {error}")),
        }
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

    async fn answer_all(&self, channel: &Channel) {
        while !self.retire.is_cancelled() {
            match self
                .station
                .store
                .take_channel_message(self.entry.name())
                .await
            {
                // The list of senders may have changed while the message waited.
                Ok(Some(message)) if !self.admits(&message) => {}
                Ok(Some(message)) => self.answer(channel, message).await,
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

    async fn answer(&self, channel: &Channel, message: ChannelMessage) {
        let place = field(&message, "conversation").unwrap_or_default();
        let ChannelMessage { text, metadata } = message;
        let reply = conversation::reply(&self.station, &self.entry, &place, text).await;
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
