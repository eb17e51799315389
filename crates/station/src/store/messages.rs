//! The messages of a conversation, stored as written.

use std::collections::HashMap;
use std::time::Duration;

use protocol::{ChatMessage, ImageRef, MessageId, PipelineStep, Role, Usage};
use rusqlite::{Connection, Row};
use serde::Serialize;

use super::sessions::{swap_title, touch};
use super::{Result, Session, Sql, Store, User};
use crate::limits::{HISTORY_BYTES, HISTORY_MESSAGES, HISTORY_WORKED_ANSWERS};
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
}

#[derive(Debug, Clone, Default)]
pub struct Question {
    pub text: String,
    pub images: Vec<ImageRef>,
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

const NEXT_SEQ: &str = "(SELECT coalesce(max(seq) + 1, 0) FROM messages WHERE session_id = ?2)";

fn role(row: &Row) -> rusqlite::Result<Role> {
    Ok(if row.get_ref("role")?.as_str()? == "user" {
        Role::User
    } else {
        Role::Assistant
    })
}

fn read(row: &Row) -> rusqlite::Result<StoredMessage> {
    Ok(StoredMessage {
        id: MessageId(row.get("id")?),
        session_id: row.get("session_id")?,
        seq: row.get("seq")?,
        role: role(row)?,
        interrupted: row.get("interrupted")?,
        input_tokens: row.get("input_tokens")?,
        output_tokens: row.get("output_tokens")?,
        cached_tokens: row.get("cached_tokens")?,
        reasoning_tokens: row.get("reasoning_tokens")?,
        duration_ms: row.get("duration_ms")?,
        created_at: row.get("created_at")?,
        images: row.get("images")?,
        content: row.get("content")?,
        reasoning: row.get("reasoning")?,
        pipeline: row.get("pipeline")?,
    })
}

fn work(db: &Connection, session: &Session, seq: u32) -> rusqlite::Result<Work> {
    let sql = "SELECT reasoning, pipeline FROM messages WHERE session_id = ? AND seq = ?";
    db.query_row(sql, (&session.id.0, seq), |row| {
        Ok(Work {
            reasoning: row.get::<_, Option<String>>(0)?.unwrap_or_default(),
            pipeline: serde_json::from_str(row.get_ref(1)?.as_str()?).unwrap_or_default(),
        })
    })
}

fn to_json(value: &impl Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value)
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

fn drop_after(db: &Connection, session: &Session, seq: u32) -> rusqlite::Result<()> {
    db.run(
        "DELETE FROM messages WHERE session_id = ? AND seq > ?",
        (&session.id.0, seq),
    )?;
    touch(db, session)
}

impl Store {
    /// Appends a question. A session with no title yet gets `title` in the same write.
    pub fn add_question(&self, session: &Session, question: &Question, title: &str) -> Result<()> {
        let id = random_hex::<16>();
        let sql = format!(
            "INSERT INTO messages (id, session_id, seq, role, content, images) VALUES (?1, ?2, {NEXT_SEQ}, 'user', ?3, ?4)"
        );
        // A flush here would be most of the wait for the first token; saving the answer flushes both.
        self.write_unflushed(|db| {
            db.run(
                &sql,
                (
                    &id,
                    &session.id.0,
                    &question.text,
                    to_json(&question.images)?,
                ),
            )?;
            for image in &question.images {
                db.run(
                    "INSERT OR IGNORE INTO attachments VALUES (?, ?)",
                    [&id, &image.id],
                )?;
            }
            swap_title(db, session, None, title)?;
            touch(db, session)
        })
    }

    /// Appends the answer, or updates it if this turn has saved it before.
    pub fn save_answer(
        &self,
        session: &Session,
        answer: &Answer,
        took: Duration,
        interrupted: bool,
    ) -> Result<()> {
        let sql = format!(
            "INSERT INTO messages (id, session_id, seq, role, content, reasoning, pipeline, interrupted,
                                   input_tokens, output_tokens, cached_tokens, reasoning_tokens, duration_ms)
             VALUES (?1, ?2, {NEXT_SEQ}, 'assistant', ?3, nullif(?4, ''), ?5, ?6, ?7, ?8, ?9, ?10, ?11)
             ON CONFLICT (id) DO UPDATE SET
                 content = ?3, reasoning = nullif(?4, ''), pipeline = ?5, interrupted = ?6, input_tokens = ?7,
                 output_tokens = ?8, cached_tokens = ?9, reasoning_tokens = ?10, duration_ms = ?11"
        );
        let row = (
            &answer.id.0,
            &session.id.0,
            &answer.text,
            &answer.reasoning,
            to_json(&answer.pipeline)?,
            interrupted,
            answer.usage.input_tokens,
            answer.usage.output_tokens,
            answer.usage.cached_input_tokens,
            answer.usage.reasoning_tokens,
            u32::try_from(took.as_millis()).unwrap_or(u32::MAX),
        );
        self.write(|db| db.run(&sql, row).and_then(|_| touch(db, session)))
    }

    /// The newest `limit` messages whose `seq` is below `before`, oldest first.
    pub fn messages(
        &self,
        session: &Session,
        before: u32,
        limit: u32,
    ) -> Result<Vec<StoredMessage>> {
        let sql =
            "SELECT * FROM messages WHERE session_id = ? AND seq < ? ORDER BY seq DESC LIMIT ?";
        let mut messages = self.read(|db| db.all(sql, (&session.id.0, before, limit), read))?;
        messages.reverse();
        Ok(messages)
    }

    /// As much of the conversation as is replayed to a model.
    pub fn history(&self, session: &Session) -> Result<History> {
        let sql = "SELECT role, images, content, seq FROM messages WHERE session_id = ? ORDER BY seq DESC";
        self.read(|db| {
            let (mut history, mut size) = (History::default(), 0);
            let mut answers = Vec::new();
            let mut statement = db.prepare_cached(sql)?;
            let mut rows = statement.query([&session.id.0])?;
            while let Some(row) = rows.next()? {
                if history.messages.len() == HISTORY_MESSAGES || size > HISTORY_BYTES {
                    history.is_partial = true;
                    break;
                }
                let content: String = row.get(2)?;
                size += content.len();
                let images = serde_json::from_str(row.get_ref(1)?.as_str()?).unwrap_or_default();
                if role(row)? == Role::Assistant && answers.len() < HISTORY_WORKED_ANSWERS {
                    answers.push((history.messages.len(), work(db, session, row.get(3)?)?));
                }
                history.messages.push(ChatMessage {
                    role: role(row)?,
                    content,
                    images,
                });
            }
            history.messages.reverse();
            let last = history.messages.len().saturating_sub(1);
            history.work = answers
                .into_iter()
                .map(|(back, work)| (last - back, work))
                .collect();
            Ok(history)
        })
    }

    pub fn message(&self, session: &Session, id: &MessageId) -> Result<Option<StoredMessage>> {
        self.read(|db| {
            db.first(
                "SELECT * FROM messages WHERE session_id = ? AND id = ?",
                [&session.id.0, &id.0],
                read,
            )
        })
    }

    /// Rewrites a question and removes every later message.
    pub fn edit_question(
        &self,
        session: &Session,
        question: &StoredMessage,
        text: &str,
    ) -> Result<()> {
        self.write(|db| {
            db.run(
                "UPDATE messages SET content = ? WHERE id = ? AND session_id = ?",
                [text, &question.id.0, &session.id.0],
            )?;
            drop_after(db, session, question.seq)
        })
    }

    /// Removes whatever follows the last question, and returns that question's text.
    pub fn rewind_to_last_question(&self, session: &Session) -> Result<Option<String>> {
        let sql = "SELECT * FROM messages WHERE session_id = ? AND role = 'user' ORDER BY seq DESC LIMIT 1";
        self.write(|db| {
            let Some(question) = db.first(sql, [&session.id.0], read)? else {
                return Ok(None);
            };
            drop_after(db, session, question.seq)?;
            Ok(Some(question.content))
        })
    }

    /// The account's questions today and its tokens this month, in UTC.
    pub fn recent_use(&self, user: &User) -> Result<(u64, u64)> {
        let sql = "SELECT count(*) FILTER (WHERE role = 'user' AND messages.created_at >= date()),
                          coalesce(sum(input_tokens + output_tokens), 0)
                   FROM sessions JOIN messages ON session_id = sessions.id
                   WHERE user_id = ? AND updated_at >= strftime('%Y-%m') AND messages.created_at >= strftime('%Y-%m')";
        self.read(|db| db.query_row(sql, [&user.id.0], |row| row.try_into()))
    }
}
