//! Channels: the messages that wait, and the conversation of each place.

use plugins::ChannelMessage;
use protocol::SessionId;
use rusqlite::Row;

use super::{Result, Session, Sql, Store, User};
use crate::limits::{CHANNEL_RECEIPT_LIFE, CHANNEL_WAITING_MESSAGES};

/// What became of an incoming message.
#[derive(Debug, PartialEq, Eq)]
pub enum Arrival {
    Queued,
    Redelivered,
    InboxFull,
}

const NOW_MS: &str = "(unixepoch() * 1000)";

fn read_message(row: &Row) -> rusqlite::Result<ChannelMessage> {
    Ok(ChannelMessage {
        text: row.get(0)?,
        metadata: serde_json::from_str(row.get_ref(1)?.as_str()?).unwrap_or_default(),
    })
}

impl Store {
    /// Puts `message` in line, unless one with the same `id` has come before.
    pub fn queue_channel_message(
        &self,
        channel: &str,
        id: Option<&str>,
        message: &ChannelMessage,
    ) -> Result<Arrival> {
        let count = "SELECT count(*) FROM channel_inbox WHERE channel = ?";
        let forget = format!("DELETE FROM channel_receipts WHERE expires_ms < {NOW_MS}");
        let receipt =
            format!("INSERT OR IGNORE INTO channel_receipts VALUES (?, ?, {NOW_MS} + ? * 1000)");
        self.write(|db| {
            let waiting: usize = db.query_row(count, [channel], |row| row.get(0))?;
            if waiting >= CHANNEL_WAITING_MESSAGES {
                return Ok(Arrival::InboxFull);
            }
            db.run(&forget, [])?;
            if let Some(id) = id
                && db.run(&receipt, (channel, id, CHANNEL_RECEIPT_LIFE.as_secs()))? == 0
            {
                return Ok(Arrival::Redelivered);
            }
            db.run(
                "INSERT INTO channel_inbox (channel, metadata, text) VALUES (?, ?, ?)",
                (channel, message.metadata.to_string(), &message.text),
            )?;
            Ok(Arrival::Queued)
        })
    }

    /// Removes the oldest message before its turn, because a turn that has acted must not run twice.
    pub fn take_channel_message(&self, channel: &str) -> Result<Option<ChannelMessage>> {
        let sql = "DELETE FROM channel_inbox
                   WHERE number = (SELECT min(number) FROM channel_inbox WHERE channel = ?)
                   RETURNING text, metadata";
        self.write(|db| db.first(sql, [channel], read_message))
    }

    pub fn channel_session(
        &self,
        user: &User,
        channel: &str,
        place: &str,
    ) -> Result<Option<Session>> {
        let sql = "SELECT session_id FROM channel_conversations WHERE channel = ? AND place = ?";
        let id = self.read(|db| db.first(sql, [channel, place], |row| row.get(0)))?;
        id.map_or(Ok(None), |id| self.session(user, &SessionId(id)))
    }

    /// Makes `session` the conversation of `place` in its channel.
    pub fn set_channel_session(&self, place: &str, session: &Session) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO channel_conversations VALUES (?, ?, ?)";
        let row = (&session.channel, place, &session.id.0);
        self.write(|db| db.run(sql, row).map(drop))
    }

    /// The session stays; the next message from `place` starts another.
    pub fn end_channel_session(&self, channel: &str, place: &str) -> Result<()> {
        let sql = "DELETE FROM channel_conversations WHERE channel = ? AND place = ?";
        self.write(|db| db.run(sql, [channel, place]).map(drop))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn message(text: &str) -> ChannelMessage {
        ChannelMessage {
            text: text.into(),
            metadata: json!({"thread": text}),
        }
    }

    #[test]
    fn a_redelivery_is_known_after_a_restart_and_only_in_its_own_channel() {
        let data = tempfile::tempdir().unwrap();
        let queue = |channel, id| {
            let store = Store::open(data.path()).unwrap();
            let arrival = store.queue_channel_message(channel, id, &message("hi"));
            store.take_channel_message(channel).unwrap();
            arrival.unwrap()
        };
        assert_eq!(queue("slack", Some("1")), Arrival::Queued);
        assert_eq!(queue("slack", Some("1")), Arrival::Redelivered);
        assert_eq!(queue("discord", Some("1")), Arrival::Queued);
        assert_eq!(queue("slack", None), Arrival::Queued);
        assert_eq!(queue("slack", None), Arrival::Queued);
    }

    #[test]
    fn a_message_refused_by_a_full_inbox_can_be_delivered_again() {
        let data = tempfile::tempdir().unwrap();
        let store = Store::open(data.path()).unwrap();
        let fill =
            "INSERT INTO channel_inbox (channel, metadata, text) VALUES ('slack', 'null', ?)";
        store
            .write(|db| (0..CHANNEL_WAITING_MESSAGES).try_for_each(|n| db.run(fill, [n]).map(drop)))
            .unwrap();
        let queue = || store.queue_channel_message("slack", Some("1"), &message("late"));
        assert_eq!(queue().unwrap(), Arrival::InboxFull);
        let oldest = store.take_channel_message("slack").unwrap().unwrap();
        assert_eq!(oldest.text, "0");
        assert_eq!(queue().unwrap(), Arrival::Queued);
    }
}
