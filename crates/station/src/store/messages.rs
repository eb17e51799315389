//! The messages of a conversation, stored as written.

use std::time::Duration;

use protocol::{Ended, ImageRef, MessageId, PipelineStep, Role, Usage};
use serde::Serialize;
use serde_json::{Value, json};

use super::database::Params;
use super::sessions::swap_title;
use super::{Connection, Hold, Result, Row, Session, Store, StoreError, token_use};
use crate::secret::random_hex;

/// A row, under the protocol's field names. `images` and `pipeline` are JSON text there too.
#[derive(Debug, Clone, Serialize)]
pub struct StoredMessage {
    pub id: MessageId,
    pub session_id: String,
    pub seq: u32,
    pub role: Role,
    pub interrupted: bool,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub cached_tokens: Option<u64>,
    pub reasoning_tokens: Option<u64>,
    pub duration_ms: Option<u64>,
    pub created_at: String,
    pub images: String,
    pub content: String,
    pub reasoning: Option<String>,
    pub pipeline: String,
    pub ended: Option<String>,
    pub about: Value,
}

#[derive(Debug, Clone, Default)]
pub struct Question {
    pub text: String,
    pub images: Vec<ImageRef>,
    pub about: Value,
}

/// A question that is to take the place of the stored one `old`, and of all that follows it.
#[derive(Debug)]
pub struct Replacement {
    pub old: StoredMessage,
    pub new: Question,
}

/// All that a turn has produced so far.
#[derive(Debug, Clone)]
pub struct Answer {
    id: MessageId,
    pub text: String,
    pub reasoning: String,
    pub pipeline: Vec<PipelineStep>,
    pub usage: Usage,
}

impl Default for Answer {
    fn default() -> Self {
        Self {
            id: MessageId(random_hex::<16>()),
            text: String::new(),
            reasoning: String::new(),
            pipeline: Vec::new(),
            usage: Usage::default(),
        }
    }
}

impl Answer {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.reasoning.is_empty() && self.pipeline.is_empty()
    }

    pub fn can_replace_another(&self) -> bool {
        protocol::can_replace_an_answer(&self.text, self.pipeline.len())
    }
}

/// One write of an answer, with all that must happen together with it.
pub struct Saving<'a> {
    pub answer: &'a Answer,
    pub took: Duration,
    /// `None` if it is whole.
    pub ended: Option<Ended>,
    pub replacement: Option<&'a Replacement>,
    /// Those used since the last write.
    pub tokens: u64,
}

const COLUMNS: &str =
    "id, session_id, seq, role, interrupted, input_tokens, output_tokens, cached_tokens,
    reasoning_tokens, duration_ms, created_at, images, content, reasoning, pipeline, ended, about";
const NEXT_SEQ: &str = "(SELECT coalesce(max(seq) + 1, 0) FROM messages WHERE session_id = ?2)";

pub(super) fn role(row: &mut Row) -> Result<Role> {
    Ok(match row.take::<String>()?.as_str() {
        "user" => Role::User,
        _ => Role::Assistant,
    })
}

fn read(row: &mut Row) -> Result<StoredMessage> {
    Ok(StoredMessage {
        id: MessageId(row.take()?),
        session_id: row.take()?,
        seq: row.take()?,
        role: role(row)?,
        interrupted: row.take()?,
        input_tokens: row.take()?,
        output_tokens: row.take()?,
        cached_tokens: row.take()?,
        reasoning_tokens: row.take()?,
        duration_ms: row.take()?,
        created_at: row.take()?,
        images: row.take()?,
        content: row.take()?,
        reasoning: row.take()?,
        pipeline: row.take()?,
        ended: row.take()?,
        about: (row.take::<Option<String>>()?)
            .and_then(|text| serde_json::from_str(&text).ok())
            .unwrap_or_default(),
    })
}

fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| StoreError::Sql(error.to_string()))
}

/// Runs `sql`, which writes the question `?1` of the session `?2`, and attaches its images.
fn write_question(
    db: &Connection,
    sql: &str,
    id: &str,
    hold: &Hold,
    question: &Question,
) -> Result<()> {
    let Question {
        text,
        images,
        about,
    } = question;
    let about = (!about.is_null()).then(|| about.to_string());
    db.run(
        sql,
        &[&id, &hold.session.id.0, text, &to_json(images)?, &about],
    )?;
    let attach = "INSERT INTO attachments VALUES (?1, ?2) ON CONFLICT DO NOTHING";
    (images.iter()).try_for_each(|image| db.run(attach, &[&id, &image.id]).map(drop))
}

/// An image goes with its last message, so the new question gets its own before any is let go.
fn replace(db: &Connection, hold: &Hold, Replacement { old, new }: &Replacement) -> Result<()> {
    let sql = "UPDATE messages SET content = ?3, images = ?4, about = ?5 WHERE id = ?1 AND session_id = ?2";
    write_question(db, sql, &old.id.0, hold, new)?;
    let attached = "SELECT upload_id FROM attachments WHERE message_id = ?1";
    for id in db.all(attached, &[&old.id.0], Row::take::<String>)? {
        if new.images.iter().all(|image| image.id != id) {
            let detach = "DELETE FROM attachments WHERE message_id = ?1 AND upload_id = ?2";
            db.run(detach, &[&old.id.0, &id])?;
        }
    }
    drop_after(db, hold, old.seq)
}

fn drop_after(db: &Connection, hold: &Hold, seq: u32) -> Result<()> {
    let sql = "DELETE FROM messages WHERE session_id = ?1 AND seq > ?2";
    db.run(sql, &[&hold.session.id.0, &seq]).map(drop)
}

/// A conversation that is being written in is wanted, though another window may have deleted it.
fn undelete(db: &Connection, hold: &Hold) -> Result<()> {
    let sql = "UPDATE sessions SET status = 'active' WHERE id = ?1 AND status = 'deleted'";
    db.run(sql, &[&hold.session.id.0]).map(drop)
}

impl Store {
    /// Begins a turn, by appending its `question` if that is a new one. A session with no title yet
    /// gets the one that comes with it.
    pub async fn begin_turn(&self, hold: &Hold, question: Option<(&Question, &str)>) -> Result<()> {
        let sql = format!(
            "INSERT INTO messages (id, session_id, seq, role, content, images, about)
             VALUES (?1, ?2, {NEXT_SEQ}, 'user', ?3, ?4, ?5)"
        );
        // A flush here would be most of the wait for the first token; saving the answer flushes both.
        self.write_unflushed(|db| {
            hold.touch(db)?;
            if let Some((question, title)) = question {
                write_question(db, &sql, &random_hex::<16>(), hold, question)?;
                swap_title(db, &hold.session, None, title)?;
            }
            undelete(db, hold)
        })
        .await
    }

    /// Appends the answer, or updates it if this turn has saved it before.
    pub async fn save_answer(&self, hold: &Hold, saving: Saving<'_>) -> Result<()> {
        let sql = format!(
            "INSERT INTO messages (id, session_id, seq, role, content, reasoning, pipeline, interrupted, ended,
                                   input_tokens, output_tokens, cached_tokens, reasoning_tokens, duration_ms)
             VALUES (?1, ?2, {NEXT_SEQ}, 'assistant', ?3, nullif(?4, ''), ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
             ON CONFLICT (id) DO UPDATE SET
                 content = ?3, reasoning = nullif(?4, ''), pipeline = ?5, interrupted = ?6, ended = ?7,
                 input_tokens = ?8, output_tokens = ?9, cached_tokens = ?10, reasoning_tokens = ?11, duration_ms = ?12"
        );
        let Saving { answer, ended, .. } = saving;
        self.write(|db| {
            hold.touch(db)?;
            if let Some(replacement) = saving.replacement {
                replace(db, hold, replacement)?;
            }
            let reason = json!(ended);
            let row: &Params = &[
                &answer.id.0,
                &hold.session.id.0,
                &answer.text,
                &answer.reasoning,
                &to_json(&answer.pipeline)?,
                &ended.is_some(),
                &reason.as_str(),
                &answer.usage.input_tokens,
                &answer.usage.output_tokens,
                &answer.usage.cached_input_tokens,
                &answer.usage.reasoning_tokens,
                &u32::try_from(saving.took.as_millis()).unwrap_or(u32::MAX),
            ];
            db.run(&sql, row)?;
            token_use::add(db, &hold.session.user_id, saving.tokens)
        })
        .await
    }

    /// The newest `limit` messages whose `seq` is below `before`, oldest first.
    pub async fn messages(
        &self,
        session: &Session,
        before: u32,
        limit: u32,
    ) -> Result<Vec<StoredMessage>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM messages WHERE session_id = ?1 AND seq < ?2 ORDER BY seq DESC LIMIT ?3"
        );
        let newest = self.read(|db| db.all(&sql, &[&session.id.0, &before, &limit], read));
        Ok(newest.await?.into_iter().rev().collect())
    }

    pub async fn message(
        &self,
        session: &Session,
        id: &MessageId,
    ) -> Result<Option<StoredMessage>> {
        let sql = format!("SELECT {COLUMNS} FROM messages WHERE session_id = ?1 AND id = ?2");
        (self.read(|db| db.first(&sql, &[&session.id.0, &id.0], read))).await
    }

    /// Rewrites a question and removes every later message, at once.
    pub async fn edit_question(&self, hold: &Hold, replacement: &Replacement) -> Result<()> {
        (self.write(|db| hold.touch(db).and_then(|()| replace(db, hold, replacement)))).await
    }

    /// Removes whatever follows the last question, and returns that question's text.
    pub async fn rewind_to_last_question(&self, hold: &Hold) -> Result<Option<String>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM messages WHERE session_id = ?1 AND role = 'user' ORDER BY seq DESC LIMIT 1"
        );
        self.write(|db| {
            let Some(question) = db.first(&sql, &[&hold.session.id.0], read)? else {
                return Ok(None);
            };
            hold.touch(db)?;
            drop_after(db, hold, question.seq)?;
            Ok(Some(question.content))
        })
        .await
    }
}
