//! Conversations.

use protocol::SessionId;
use rusqlite::{Connection, Row};
use serde::{Deserialize, Deserializer};

use super::{NOW, Result, Sql, Store, User, UserId};
use crate::profile::{self, Profile};
use crate::secret::random_hex;

/// Holding one shows that its owner asked for it: only this module makes them.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Session {
    pub id: SessionId,
    pub user_id: UserId,
    pub profile: &'static Profile,
    pub channel: String,
    pub title: Option<String>,
    pub status: Status,
    pub pinned: bool,
    pub feedback: Option<String>,
    pub rating: Option<i64>,
    pub comment: Option<String>,
    pub created_at: String,
    pub updated_at: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Active,
    Archived,
    /// Hidden, but not yet removed; a client can undo it.
    Deleted,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Archived => "archived",
            Self::Deleted => "deleted",
        }
    }
}

/// A change to some fields. For those that can be null, `Some(None)` clears the field.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct SessionPatch {
    pub title: Option<String>,
    pub status: Option<Status>,
    #[serde(deserialize_with = "present")]
    pub feedback: Option<Option<String>>,
    #[serde(deserialize_with = "present")]
    pub rating: Option<Option<i64>>,
    #[serde(deserialize_with = "present")]
    pub comment: Option<Option<String>>,
}

fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    input: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(input).map(Some)
}

#[derive(Debug)]
pub struct SessionFilter<'a> {
    pub channel: Option<&'a str>,
    pub status: Option<&'a str>,
    /// Part of the title, in any case.
    pub text: Option<&'a str>,
    pub limit: u32,
    pub offset: u32,
}

const COLUMNS: &str = "id, user_id, profile_id, channel, title, status, pinned, feedback, rating, comment, created_at, updated_at";

fn read(row: &Row) -> rusqlite::Result<Session> {
    let status: String = row.get(5)?;
    let hidden = [Status::Archived, Status::Deleted]
        .into_iter()
        .find(|known| known.as_str() == status);
    Ok(Session {
        id: SessionId(row.get(0)?),
        user_id: UserId(row.get(1)?),
        profile: Profile::find(&protocol::ProfileId(row.get(2)?)).unwrap_or(profile::DEFAULT),
        channel: row.get(3)?,
        title: row.get(4)?,
        status: hidden.unwrap_or(Status::Active),
        pinned: row.get(6)?,
        feedback: row.get(7)?,
        rating: row.get(8)?,
        comment: row.get(9)?,
        created_at: row.get(10)?,
        updated_at: row.get(11)?,
    })
}

fn find(db: &Connection, id: &SessionId, user: &UserId) -> rusqlite::Result<Option<Session>> {
    db.first(
        &format!("SELECT {COLUMNS} FROM sessions WHERE id = ? AND user_id = ?"),
        [&id.0, &user.0],
        read,
    )
}

pub(super) fn touch(db: &Connection, session: &Session) -> rusqlite::Result<()> {
    db.run(
        &format!("UPDATE sessions SET updated_at = {NOW} WHERE id = ?"),
        [&session.id.0],
    )
    .map(drop)
}

/// Sets the title unless someone has changed it from `expected` meanwhile.
pub(super) fn swap_title(
    db: &Connection,
    session: &Session,
    expected: Option<&str>,
    title: &str,
) -> rusqlite::Result<bool> {
    let sql = "UPDATE sessions SET title = ?, title_folded = ? WHERE id = ? AND title IS ?";
    Ok(db.run(sql, (title, title.to_lowercase(), &session.id.0, expected))? > 0)
}

impl Store {
    pub fn create_session(
        &self,
        user: &User,
        profile: &Profile,
        channel: &str,
        title: Option<&str>,
    ) -> Result<Session> {
        let sql = format!(
            "INSERT INTO sessions (id, user_id, profile_id, channel, title, title_folded)
             VALUES (?, ?, ?, ?, ?, ?) RETURNING {COLUMNS}"
        );
        let row = (
            random_hex::<16>(),
            &user.id.0,
            profile.id,
            channel,
            title,
            title.map(str::to_lowercase),
        );
        self.write(|db| db.prepare_cached(&sql)?.query_row(row, read))
    }

    pub fn session(&self, user: &User, id: &SessionId) -> Result<Option<Session>> {
        self.read(|db| find(db, id, &user.id))
    }

    /// The session as it is now; `None` if it has been deleted.
    pub fn reread(&self, session: &Session) -> Result<Option<Session>> {
        self.read(|db| find(db, &session.id, &session.user_id))
    }

    /// The most recently updated first.
    pub fn sessions(&self, user: &User, filter: &SessionFilter) -> Result<Vec<Session>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM sessions
             WHERE user_id = ?1 AND (?2 IS NULL OR channel = ?2) AND (?3 IS NULL OR status = ?3)
               AND (?4 IS NULL OR instr(title_folded, ?4) > 0)
             ORDER BY updated_at DESC, number DESC LIMIT ?5 OFFSET ?6"
        );
        let text = filter.text.map(str::to_lowercase);
        let params = (
            &user.id.0,
            filter.channel,
            filter.status,
            text,
            filter.limit,
            filter.offset,
        );
        self.read(|db| db.all(&sql, params, read))
    }

    /// Leaves `updated_at` alone, so that renaming, or deleting and undoing, keeps a session's place.
    pub fn update_session(
        &self,
        session: &Session,
        patch: SessionPatch,
    ) -> Result<Option<Session>> {
        let sql = format!(
            "UPDATE sessions SET title = ?, title_folded = ?, status = ?, feedback = ?, rating = ?, comment = ?
             WHERE id = ? RETURNING {COLUMNS}"
        );
        self.write(|db| {
            let Some(old) = find(db, &session.id, &session.user_id)? else {
                return Ok(None);
            };
            let title = patch.title.or(old.title);
            let row = (
                &title,
                title.as_deref().map(str::to_lowercase),
                patch.status.unwrap_or(old.status).as_str(),
                patch.feedback.unwrap_or(old.feedback),
                patch.rating.unwrap_or(old.rating),
                patch.comment.unwrap_or(old.comment),
                &old.id.0,
            );
            db.first(&sql, row, read)
        })
    }

    /// Whether the title was still `expected`, and so was replaced.
    pub fn replace_title(
        &self,
        session: &Session,
        expected: Option<&str>,
        title: &str,
    ) -> Result<bool> {
        self.write(|db| swap_title(db, session, expected, title))
    }

    pub fn pin_session(&self, session: &Session, pinned: bool) -> Result<()> {
        self.write(|db| {
            db.run(
                "UPDATE sessions SET pinned = ? WHERE id = ?",
                (pinned, &session.id.0),
            )
            .map(drop)
        })
    }

    /// Removes it for good, with its messages and their images.
    pub fn delete_session(&self, session: &Session) -> Result<()> {
        self.write(|db| {
            db.run("DELETE FROM sessions WHERE id = ?", [&session.id.0])
                .map(drop)
        })
    }
}
