//! Conversations.

use protocol::SessionId;
use serde::{Deserialize, Deserializer};

use super::database::Params;
use super::{Connection, Result, Row, Store, User, UserId};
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
    pub pinned_first: bool,
    pub limit: u32,
    pub offset: u32,
}

pub(super) const COLUMNS: &str = "id, user_id, profile_id, channel, title, status, pinned, feedback, rating, comment, created_at, updated_at";

pub(super) fn read(row: &mut Row) -> Result<Session> {
    let status = |name: String| {
        let mut hidden = [Status::Archived, Status::Deleted].into_iter();
        hidden.find(|known| known.as_str() == name)
    };
    Ok(Session {
        id: SessionId(row.take()?),
        user_id: UserId(row.take()?),
        profile: Profile::find(&protocol::ProfileId(row.take()?)).unwrap_or(profile::DEFAULT),
        channel: row.take()?,
        title: row.take()?,
        status: status(row.take()?).unwrap_or(Status::Active),
        pinned: row.take()?,
        feedback: row.take()?,
        rating: row.take()?,
        comment: row.take()?,
        created_at: row.take()?,
        updated_at: row.take()?,
    })
}

fn find(db: &Connection, id: &SessionId, user: &UserId) -> Result<Option<Session>> {
    let sql = format!("SELECT {COLUMNS} FROM sessions WHERE id = ?1 AND user_id = ?2");
    db.first(&sql, &[&id.0, &user.0], read)
}

/// Sets the title unless someone has changed it from `expected` meanwhile.
pub(super) fn swap_title(
    db: &Connection,
    session: &Session,
    expected: Option<&str>,
    title: &str,
) -> Result<bool> {
    let sql = "UPDATE sessions SET title = ?1, title_folded = ?2 WHERE id = ?3 AND title IS NOT DISTINCT FROM ?4";
    let folded = title.to_lowercase();
    Ok(db.run(sql, &[&title, &folded, &session.id.0, &expected])? > 0)
}

impl Store {
    pub async fn create_session(
        &self,
        user: &User,
        profile: &Profile,
        channel: &str,
        title: Option<&str>,
    ) -> Result<Session> {
        let sql = format!(
            "INSERT INTO sessions (id, user_id, profile_id, channel, title, title_folded)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6) RETURNING {COLUMNS}"
        );
        let (id, folded) = (random_hex::<16>(), title.map(str::to_lowercase));
        self.write(|db| {
            let row: &Params = &[&id, &user.id.0, &profile.id, &channel, &title, &folded];
            db.one(&sql, row, read)
        })
        .await
    }

    pub async fn session(&self, user: &User, id: &SessionId) -> Result<Option<Session>> {
        self.read(|db| find(db, id, &user.id)).await
    }

    /// The session as it is now; `None` if it has been deleted.
    pub async fn reread(&self, session: &Session) -> Result<Option<Session>> {
        (self.read(|db| find(db, &session.id, &session.user_id))).await
    }

    /// The most recently updated first.
    pub async fn sessions(&self, user: &User, filter: &SessionFilter<'_>) -> Result<Vec<Session>> {
        let text = filter.text.map(str::to_lowercase);
        let SessionFilter {
            channel,
            status,
            limit,
            offset,
            ..
        } = *filter;
        self.read(|db| {
            let matching = format!(
                "FROM sessions WHERE user_id = ?1 AND (channel = ?2 OR ?2 IS NULL)
                 AND (status = ?3 OR ?3 IS NULL) AND ({}(title_folded, ?4) > 0 OR ?4 IS NULL)",
                db.pick("instr", "strpos")
            );
            let page = |only: &str, limit: u32, offset: u32| {
                let sql = format!(
                    "SELECT {COLUMNS} {matching} {only} ORDER BY updated_at DESC, number DESC LIMIT ?5 OFFSET ?6"
                );
                db.all(&sql, &[&user.id.0, &channel, &status, &text, &limit, &offset], read)
            };
            if !filter.pinned_first {
                return page("", limit, offset);
            }
            // Two lists, since each has an index, where one order would sort every session.
            let mut listed = page("AND pinned = 1", limit.saturating_add(offset), 0)?;
            let pinned = u32::try_from(listed.len()).unwrap_or(u32::MAX);
            listed.drain(..pinned.min(offset) as usize);
            let room = limit - pinned.saturating_sub(offset);
            listed.extend(page("AND pinned = 0", room, offset.saturating_sub(pinned))?);
            Ok(listed)
        })
        .await
    }

    /// Leaves `updated_at` alone, so that renaming, or deleting and undoing, keeps a session's place.
    pub async fn update_session(
        &self,
        session: &Session,
        patch: SessionPatch,
    ) -> Result<Option<Session>> {
        let sql = format!(
            "UPDATE sessions SET title = coalesce(?2, title), title_folded = coalesce(?3, title_folded),
                 status = coalesce(?4, status), feedback = CASE WHEN ?5 THEN ?6 ELSE feedback END,
                 rating = CASE WHEN ?7 THEN ?8 ELSE rating END, comment = CASE WHEN ?9 THEN ?10 ELSE comment END
             WHERE id = ?1 RETURNING {COLUMNS}"
        );
        self.write(|db| {
            let row: &Params = &[
                &session.id.0,
                &patch.title,
                &patch.title.as_deref().map(str::to_lowercase),
                &patch.status.map(Status::as_str),
                &patch.feedback.is_some(),
                &patch.feedback,
                &patch.rating.is_some(),
                &patch.rating,
                &patch.comment.is_some(),
                &patch.comment,
            ];
            db.first(&sql, row, read)
        })
        .await
    }

    /// Whether the title was still `expected`, and so was replaced.
    pub async fn replace_title(
        &self,
        session: &Session,
        expected: Option<&str>,
        title: &str,
    ) -> Result<bool> {
        (self.write(|db| swap_title(db, session, expected, title))).await
    }

    pub async fn pin_session(&self, session: &Session, pinned: bool) -> Result<()> {
        let sql = "UPDATE sessions SET pinned = ?1 WHERE id = ?2";
        (self.write(|db| db.run(sql, &[&pinned, &session.id.0]).map(drop))).await
    }

    /// Removes it for good, with its messages and their images, unless its status is other than
    /// `only_if`. Returns whether it did.
    pub async fn delete_session(&self, session: &Session, only_if: Option<Status>) -> Result<bool> {
        let sql = "DELETE FROM sessions WHERE id = ?1 AND status = coalesce(?2, status)";
        let status = only_if.map(Status::as_str);
        (self.write(|db| Ok(db.run(sql, &[&session.id.0, &status])? > 0))).await
    }
}
