//! Sign-ins: one rotating refresh token each, and the access tokens issued under it.
//! Only digests are stored.

use std::time::{Duration, SystemTime};

use rusqlite::Connection;

use super::{Result, Sql, Store, User, users};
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

impl Store {
    pub fn sign_in(&self, user: User, access_life: Duration) -> Result<Grant> {
        let refresh = Secret::generate();
        self.write(|db| {
            db.run(
                "DELETE FROM sign_ins WHERE expires_ms <= ?",
                [from_now(Duration::ZERO)],
            )?;
            let sql = "INSERT INTO sign_ins (user_id, refresh_digest, expires_ms) VALUES (?, ?, ?)";
            db.run(sql, (&user.id.0, refresh.digest(), from_now(REFRESH_LIFE)))?;
            let access = issue_access(db, db.last_insert_rowid(), access_life)?;
            Ok(Grant {
                user,
                access,
                refresh,
            })
        })
    }

    /// Trades a refresh token for a new pair.
    pub fn refresh(
        &self,
        token: &Secret,
        reuse: Reuse,
        access_life: Duration,
    ) -> Result<Option<Grant>> {
        let refresh = Secret::generate();
        let find = format!(
            "SELECT {}, sign_ins.id FROM sign_ins JOIN users ON users.id = user_id
             WHERE (refresh_digest = ?1 OR (?2 AND previous_digest = ?1)) AND expires_ms > ?3",
            users::COLUMNS
        );
        let rotate = "UPDATE sign_ins SET previous_digest = ?, refresh_digest = ?, expires_ms = ? WHERE id = ?";
        self.write(|db| {
            let params = (
                token.digest(),
                reuse == Reuse::UntilSuccessorIsUsed,
                from_now(Duration::ZERO),
            );
            let found = db.first(&find, params, |row| Ok((users::read(row)?, row.get(3)?)))?;
            let Some((user, sign_in)) = found else {
                return Ok(None);
            };
            db.run(
                rotate,
                (
                    token.digest(),
                    refresh.digest(),
                    from_now(REFRESH_LIFE),
                    sign_in,
                ),
            )?;
            Ok(Some(Grant {
                user,
                access: issue_access(db, sign_in, access_life)?,
                refresh,
            }))
        })
    }

    /// Revokes the sign-in that `token` belongs to, with its access tokens.
    pub fn sign_out(&self, token: &Secret) -> Result<()> {
        let sql = "DELETE FROM sign_ins WHERE refresh_digest = ?1 OR previous_digest = ?1";
        self.write(|db| db.run(sql, [token.digest()]).map(drop))
    }

    /// The first use of a sign-in's newest access token retires its previous refresh token.
    pub fn user_of(&self, access: &Secret) -> Result<Option<User>> {
        let find = format!(
            "SELECT {}, iif(previous_digest IS NOT NULL AND token.expires_ms =
                 (SELECT max(expires_ms) FROM access_tokens WHERE sign_in_id = sign_ins.id), previous_digest, NULL)
             FROM access_tokens AS token
             JOIN sign_ins ON sign_ins.id = token.sign_in_id JOIN users ON users.id = user_id
             WHERE digest = ? AND token.expires_ms > ?",
            users::COLUMNS
        );
        let params = (access.digest(), from_now(Duration::ZERO));
        let found = self.read(|db| {
            db.first(&find, params, |row| {
                Ok((users::read(row)?, row.get::<_, Option<[u8; 32]>>(3)?))
            })
        })?;
        let Some((user, superseded)) = found else {
            return Ok(None);
        };
        let retire = "UPDATE sign_ins SET previous_digest = NULL WHERE previous_digest = ?";
        // A full disk must not stop anyone from reading, or from deleting to make room.
        if let Some(Err(error)) = superseded.map(|digest| self.write(|db| db.run(retire, [digest])))
        {
            tracing::warn!("a spent refresh token was not retired: {error}");
        }
        Ok(Some(user))
    }
}

fn issue_access(db: &Connection, sign_in: i64, life: Duration) -> rusqlite::Result<Secret> {
    let token = Secret::generate();
    db.run(
        "DELETE FROM access_tokens WHERE expires_ms <= ?",
        [from_now(Duration::ZERO)],
    )?;
    db.run(
        "INSERT INTO access_tokens VALUES (?, ?, ?)",
        (token.digest(), sign_in, from_now(life)),
    )?;
    Ok(token)
}

fn from_now(span: Duration) -> i64 {
    let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + span;
    since_epoch.as_millis().try_into().unwrap_or(i64::MAX)
}
