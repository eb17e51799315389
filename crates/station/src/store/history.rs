//! As much of a conversation as is replayed to a model.

use std::collections::HashMap;

use protocol::{ChatMessage, PipelineStep, Role};

use super::messages::role;
use super::{Connection, Result, Row, Session, Store};
use crate::json;
use crate::limits::{HISTORY_BYTES, HISTORY_MESSAGES, HISTORY_WORKED_ANSWERS};

/// The newest messages, oldest first.
#[derive(Debug, Default)]
pub struct History {
    pub messages: Vec<ChatMessage>,
    /// Older ones were left out.
    pub is_partial: bool,
    /// For the latest answers, by their place in `messages`.
    pub work: HashMap<usize, Work>,
}

/// How an answer was arrived at.
#[derive(Debug, Default)]
pub struct Work {
    pub reasoning: String,
    pub pipeline: Vec<PipelineStep>,
}

fn work(db: &Connection, session: &Session, seq: u32) -> Result<Work> {
    let sql = "SELECT reasoning, pipeline FROM messages WHERE session_id = ?1 AND seq = ?2";
    let work = db.first(sql, &[&session.id.0, &seq], |row| {
        Ok(Work {
            reasoning: row.take::<Option<String>>()?.unwrap_or_default(),
            pipeline: json::parse(row.take::<String>()?.as_bytes()).unwrap_or_default(),
        })
    });
    Ok(work?.unwrap_or_default())
}

/// The `seq` of the oldest message that is within the limits.
fn oldest_replayed(db: &Connection, session: &Session, before: u32) -> Result<u32> {
    let sql = "SELECT seq, octet_length(content) FROM messages WHERE session_id = ?1 AND seq < ?2
               ORDER BY seq DESC LIMIT ?3";
    let read = |row: &mut Row| Ok((row.take::<u32>()?, row.take::<usize>()?));
    let (mut oldest, mut size) = (before, 0);
    for (seq, bytes) in db.all(sql, &[&session.id.0, &before, &HISTORY_MESSAGES], read)? {
        if size > HISTORY_BYTES {
            break;
        }
        (oldest, size) = (seq, size + bytes);
    }
    Ok(oldest)
}

impl Store {
    /// Of the messages whose `seq` is below `before`.
    pub async fn history(&self, session: &Session, before: u32) -> Result<History> {
        let sql = "SELECT seq, role, content, images FROM messages
                   WHERE session_id = ?1 AND seq >= ?2 AND seq < ?3 ORDER BY seq";
        let read = |row: &mut Row| {
            let seq = row.take::<u32>()?;
            let message = ChatMessage {
                role: role(row)?,
                content: row.take()?,
                images: serde_json::from_str(&row.take::<String>()?).unwrap_or_default(),
            };
            Ok((seq, message))
        };
        self.read(|db| {
            let oldest = oldest_replayed(db, session, before)?;
            let rows = db.all(sql, &[&session.id.0, &oldest, &before], read)?;
            let answers = rows.iter().enumerate().rev();
            let work = (answers.filter(|(_, (_, message))| message.role == Role::Assistant))
                .take(HISTORY_WORKED_ANSWERS)
                .map(|(place, (seq, _))| Ok((place, work(db, session, *seq)?)));
            Ok(History {
                work: work.collect::<Result<_>>()?,
                is_partial: rows.first().is_some_and(|(seq, _)| *seq > 0),
                messages: rows.into_iter().map(|(_, message)| message).collect(),
            })
        })
        .await
    }
}
