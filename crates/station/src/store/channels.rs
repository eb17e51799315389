//! Channels: the messages that wait, and the conversation of each place.

use std::time::Duration;

use plugins::ChannelMessage;
use protocol::SessionId;

use super::{Result, Row, Session, Store, User, from_now};
use crate::limits::{CHANNEL_RECEIPT_LIFE, CHANNEL_WAITING_MESSAGES};

/// What became of an incoming message.
#[derive(Debug, PartialEq, Eq)]
pub enum Arrival {
    Queued,
    Redelivered,
    InboxFull,
}

fn read_message(row: &mut Row) -> Result<ChannelMessage> {
    Ok(ChannelMessage {
        text: row.take()?,
        metadata: serde_json::from_str(&row.take::<String>()?).unwrap_or_default(),
    })
}

impl Store {
    /// Puts `message` in line, unless one with the same `id` has come before.
    pub async fn queue_channel_message(
        &self,
        channel: &str,
        id: Option<&str>,
        message: &ChannelMessage,
    ) -> Result<Arrival> {
        let count = "SELECT count(*) FROM channel_inbox WHERE channel = ?1";
        let forget = "DELETE FROM channel_receipts WHERE expires_ms < ?1";
        let receipt = "INSERT INTO channel_receipts VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING";
        let add = "INSERT INTO channel_inbox (channel, metadata, text) VALUES (?1, ?2, ?3)";
        self.write(|db| {
            db.exclusively("channel_inbox")?;
            if db.one(count, &[&channel], Row::take::<usize>)? >= CHANNEL_WAITING_MESSAGES {
                return Ok(Arrival::InboxFull);
            }
            db.run(forget, &[&from_now(Duration::ZERO)])?;
            if let Some(id) = id
                && db.run(receipt, &[&channel, &id, &from_now(CHANNEL_RECEIPT_LIFE)])? == 0
            {
                return Ok(Arrival::Redelivered);
            }
            db.run(
                add,
                &[&channel, &message.metadata.to_string(), &message.text],
            )?;
            Ok(Arrival::Queued)
        })
        .await
    }

    /// Removes the oldest message before its turn, because a turn that has acted must not run twice.
    pub async fn take_channel_message(&self, channel: &str) -> Result<Option<ChannelMessage>> {
        let sql = "DELETE FROM channel_inbox
                   WHERE number = (SELECT min(number) FROM channel_inbox WHERE channel = ?1)
                   RETURNING text, metadata";
        self.write(|db| {
            db.exclusively("channel_inbox")?;
            db.first(sql, &[&channel], read_message)
        })
        .await
    }

    pub async fn channel_session(
        &self,
        user: &User,
        channel: &str,
        place: &str,
    ) -> Result<Option<Session>> {
        let sql = "SELECT session_id FROM channel_conversations WHERE channel = ?1 AND place = ?2";
        match (self.read(|db| db.first(sql, &[&channel, &place], Row::take))).await? {
            Some(id) => self.session(user, &SessionId(id)).await,
            None => Ok(None),
        }
    }

    /// Makes `session` the conversation of `place` in its channel.
    pub async fn set_channel_session(&self, place: &str, session: &Session) -> Result<()> {
        let sql = "INSERT INTO channel_conversations VALUES (?1, ?2, ?3)
                   ON CONFLICT (channel, place) DO UPDATE SET session_id = excluded.session_id";
        (self.write(|db| {
            db.run(sql, &[&session.channel, &place, &session.id.0])
                .map(drop)
        }))
        .await
    }

    /// The session stays; the next message from `place` starts another.
    pub async fn end_channel_session(&self, channel: &str, place: &str) -> Result<()> {
        let sql = "DELETE FROM channel_conversations WHERE channel = ?1 AND place = ?2";
        (self.write(|db| db.run(sql, &[&channel, &place]).map(drop))).await
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    async fn queue(store: &Store, channel: &str, id: Option<&str>) -> Arrival {
        let message = ChannelMessage {
            text: "hi".into(),
            metadata: json!({}),
        };
        let arrival = store.queue_channel_message(channel, id, &message);
        arrival.await.unwrap()
    }

    #[tokio::test]
    async fn a_redelivery_is_known_after_a_restart_and_only_in_its_own_channel() {
        let data = tempfile::tempdir().unwrap();
        for (channel, id, expected) in [
            ("slack", Some("1"), Arrival::Queued),
            ("slack", Some("1"), Arrival::Redelivered),
            ("discord", Some("1"), Arrival::Queued),
            ("slack", None, Arrival::Queued),
            ("slack", None, Arrival::Queued),
        ] {
            let store = Store::open(data.path(), None).await.unwrap();
            assert_eq!(queue(&store, channel, id).await, expected);
            store.take_channel_message(channel).await.unwrap();
        }
    }

    #[tokio::test]
    async fn a_message_refused_by_a_full_inbox_can_be_delivered_again() {
        let data = tempfile::tempdir().unwrap();
        let store = Store::open(data.path(), None).await.unwrap();
        let fill =
            "INSERT INTO channel_inbox (channel, metadata, text) VALUES ('slack', 'null', ?1)";
        let filling = store.write(|db| {
            (0..CHANNEL_WAITING_MESSAGES).try_for_each(|n| db.run(fill, &[&n]).map(drop))
        });
        filling.await.unwrap();
        assert_eq!(queue(&store, "slack", Some("1")).await, Arrival::InboxFull);
        let oldest = store.take_channel_message("slack").await.unwrap().unwrap();
        assert_eq!(oldest.text, "0");
        assert_eq!(queue(&store, "slack", Some("1")).await, Arrival::Queued);
    }
}
