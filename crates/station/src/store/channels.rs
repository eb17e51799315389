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

/// A message that one station is answering.
pub struct Taken {
    pub message: ChannelMessage,
    pub attempt: Attempt,
    number: i64,
    taker: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attempt {
    First,
    /// The station died during the first, which had changed nothing.
    Second,
    /// It died during a turn that had acted, or for the second time.
    Spent,
}

fn read_taken(row: &mut Row, taker: &str) -> Result<Taken> {
    Ok(Taken {
        number: row.take()?,
        message: ChannelMessage {
            text: row.take()?,
            metadata: serde_json::from_str(&row.take::<String>()?).unwrap_or_default(),
        },
        attempt: match (row.take::<Option<String>>()?, row.take::<i64>()?) {
            (None, _) => Attempt::First,
            (_, 0) => Attempt::Second,
            _ => Attempt::Spent,
        },
        taker: taker.to_owned(),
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
        let count = "SELECT count(*) FROM channel_inbox WHERE channel = ?1 AND taken_by IS NULL";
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

    /// The oldest message that waits, or that `taker` took before and never finished.
    pub async fn take_channel_message(&self, channel: &str, taker: &str) -> Result<Option<Taken>> {
        let oldest = "SELECT number, text, metadata, taken_by, is_final FROM channel_inbox
                      WHERE channel = ?1 AND (taken_by IS NULL OR taken_by = ?2)
                      ORDER BY number LIMIT 1";
        let take = "UPDATE channel_inbox
                    SET taken_by = ?2, is_final = CASE WHEN taken_by IS NULL THEN 0 ELSE 1 END
                    WHERE number = ?1";
        self.write(|db| {
            db.exclusively("channel_inbox")?;
            let taken = db.first(oldest, &[&channel, &taker], |row| read_taken(row, taker))?;
            if let Some(taken) = &taken {
                db.run(take, &[&taken.number, &taker])?;
            }
            Ok(taken)
        })
        .await
    }

    /// Its turn is about to act, and must not do so twice.
    pub async fn forbid_channel_rerun(&self, taken: &Taken) -> Result<()> {
        let sql = "UPDATE channel_inbox SET is_final = 1 WHERE number = ?1 AND taken_by = ?2";
        (self.write(|db| db.run(sql, &[&taken.number, &taken.taker]).map(drop))).await
    }

    pub async fn finish_channel_message(&self, taken: &Taken) -> Result<()> {
        let sql = "DELETE FROM channel_inbox WHERE number = ?1 AND taken_by = ?2";
        (self.write(|db| db.run(sql, &[&taken.number, &taken.taker]).map(drop))).await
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
            store.take_channel_message(channel, "a").await.unwrap();
        }
    }

    #[tokio::test]
    async fn an_unfinished_message_returns_to_its_own_taker_and_is_run_twice_at_most() {
        let data = tempfile::tempdir().unwrap();
        let store = Store::open(data.path(), None).await.unwrap();
        let take = async |taker| store.take_channel_message("slack", taker).await.unwrap();
        queue(&store, "slack", None).await;
        for attempt in [Attempt::First, Attempt::Second, Attempt::Spent] {
            assert_eq!(take("a").await.unwrap().attempt, attempt);
            assert!(take("b").await.is_none());
        }
        store
            .finish_channel_message(&take("a").await.unwrap())
            .await
            .unwrap();
        assert!(take("a").await.is_none());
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
        let oldest = store
            .take_channel_message("slack", "a")
            .await
            .unwrap()
            .unwrap();
        assert_eq!(oldest.message.text, "0");
        assert_eq!(queue(&store, "slack", Some("1")).await, Arrival::Queued);
    }
}
