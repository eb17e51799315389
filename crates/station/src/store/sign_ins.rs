//! Sign-ins: one rotating refresh token each, and the access tokens issued under it.
//! Only digests are stored.

use std::time::Duration;

use super::{Connection, Result, Row, Store, User, from_now, users};
use crate::secret::Secret;

const REFRESH_LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

#[derive(Debug)]
pub struct Grant {
    pub user: User,
    pub access: Secret,
    pub refresh: Secret,
}

/// Whether a refresh token that has been traded once may be traded again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reuse {
    Never,
    /// For a client that may never have received the new pair.
    UntilSuccessorIsUsed,
}

/// Why a refresh token is no good.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    /// It is unknown, spent or expired.
    Invalid,
    PasswordChanged,
    Disabled,
}

impl Refusal {
    /// As it is stored, and as a client is told.
    pub fn code(self) -> Option<&'static str> {
        match self {
            Self::Invalid => None,
            Self::PasswordChanged => Some("password-changed"),
            Self::Disabled => Some("account-disabled"),
        }
    }
}

/// The rows stay until they expire, so that each client can learn the `reason`.
pub(super) fn end_all(db: &Connection, user: &User, reason: Refusal) -> Result<()> {
    let sql = "UPDATE sign_ins SET ended = ?1 WHERE user_id = ?2";
    db.exclusively("sign_ins")?;
    db.run(sql, &[&reason.code(), &user.id.0]).map(drop)
}

impl Store {
    /// `None` if the account has meanwhile been disabled or deleted, or given another password than the
    /// one whose hash was `checked`.
    pub async fn sign_in(
        &self,
        user: User,
        checked: Option<&str>,
        access_life: Duration,
    ) -> Result<Option<Grant>> {
        let refresh = Secret::generate();
        let add = "INSERT INTO sign_ins (user_id, refresh_digest, expires_ms) SELECT id, ?2, ?3 FROM users
                   WHERE id = ?1 AND disabled = 0 AND password_hash = coalesce(?4, password_hash) RETURNING id";
        self.write(|db| {
            db.exclusively("sign_ins")?;
            let clear = "DELETE FROM sign_ins WHERE expires_ms <= ?1";
            db.run(clear, &[&from_now(Duration::ZERO)])?;
            let (digest, expiry) = (refresh.digest(), from_now(REFRESH_LIFE));
            let Some(id) = db.first(add, &[&user.id.0, &digest, &expiry, &checked], Row::take)?
            else {
                return Ok(None);
            };
            Ok(Some(Grant {
                user,
                access: issue_access(db, id, access_life)?,
                refresh,
            }))
        })
        .await
    }

    /// Trades a refresh token for a new pair.
    pub async fn refresh(
        &self,
        token: &Secret,
        reuse: Reuse,
        access_life: Duration,
    ) -> Result<Result<Grant, Refusal>> {
        let (old, refresh) = (token.digest(), Secret::generate());
        let find = format!(
            "SELECT {}, sign_ins.id, ended FROM sign_ins JOIN users ON users.id = user_id
             WHERE (refresh_digest = ?1 OR (?2 AND previous_digest = ?1)) AND expires_ms > ?3",
            users::COLUMNS
        );
        let rotate = "UPDATE sign_ins SET previous_digest = ?1, refresh_digest = ?2, expires_ms = ?3 WHERE id = ?4";
        let read = |row: &mut Row| {
            let (user, id) = (users::read(row)?, row.take::<i64>()?);
            Ok((user, id, row.take::<Option<String>>()?))
        };
        self.write(|db| {
            db.exclusively("sign_ins")?;
            let may_repeat = reuse == Reuse::UntilSuccessorIsUsed;
            match db.first(&find, &[&old, &may_repeat, &from_now(Duration::ZERO)], read)? {
                None => Ok(Err(Refusal::Invalid)),
                Some((.., Some(code))) if Refusal::Disabled.code() == Some(code.as_str()) => {
                    Ok(Err(Refusal::Disabled))
                }
                Some((.., Some(_))) => Ok(Err(Refusal::PasswordChanged)),
                Some((user, id, None)) => {
                    let expiry = from_now(REFRESH_LIFE);
                    db.run(rotate, &[&old, &refresh.digest(), &expiry, &id])?;
                    Ok(Ok(Grant {
                        user,
                        access: issue_access(db, id, access_life)?,
                        refresh,
                    }))
                }
            }
        })
        .await
    }

    /// Revokes the sign-in that `token` belongs to, with its access tokens.
    pub async fn sign_out(&self, token: &Secret) -> Result<()> {
        let sql = "DELETE FROM sign_ins WHERE refresh_digest = ?1 OR previous_digest = ?1";
        self.write(|db| {
            db.exclusively("sign_ins")?;
            db.run(sql, &[&token.digest()]).map(drop)
        })
        .await
    }

    /// The first use of a sign-in's newest access token retires its previous refresh token.
    pub async fn user_of(&self, access: &Secret) -> Result<Option<User>> {
        let find = format!(
            "SELECT {}, CASE WHEN previous_digest IS NOT NULL AND token.expires_ms =
                 (SELECT max(expires_ms) FROM access_tokens WHERE sign_in_id = sign_ins.id) THEN previous_digest END
             FROM access_tokens AS token
             JOIN sign_ins ON sign_ins.id = token.sign_in_id JOIN users ON users.id = user_id
             WHERE digest = ?1 AND token.expires_ms > ?2 AND ended IS NULL AND disabled = 0",
            users::COLUMNS
        );
        let read = |row: &mut Row| Ok((users::read(row)?, row.take::<Option<Vec<u8>>>()?));
        let now = from_now(Duration::ZERO);
        let found = self.read(|db| db.first(&find, &[&access.digest(), &now], read));
        let Some((user, superseded)) = found.await? else {
            return Ok(None);
        };
        let retire = "UPDATE sign_ins SET previous_digest = NULL WHERE previous_digest = ?1";
        // A full disk must not stop anyone from reading, or from deleting to make room.
        if let Some(digest) = superseded
            && let Err(error) = self.write(|db| db.run(retire, &[&&digest[..]])).await
        {
            tracing::warn!("a spent refresh token was not retired: {error}");
        }
        Ok(Some(user))
    }
}

fn issue_access(db: &Connection, sign_in: i64, life: Duration) -> Result<Secret> {
    let token = Secret::generate();
    let clear = "DELETE FROM access_tokens WHERE expires_ms <= ?1";
    db.run(clear, &[&from_now(Duration::ZERO)])?;
    let add = "INSERT INTO access_tokens VALUES (?1, ?2, ?3)";
    db.run(add, &[&token.digest(), &sign_in, &from_now(life)])?;
    Ok(token)
}
