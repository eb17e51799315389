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

    /// Trades a refresh token for a new pair. Of simultaneous uses, exactly one succeeds.
    pub fn refresh(&self, token: &Secret, access_life: Duration) -> Result<Option<Grant>> {
        let refresh = Secret::generate();
        self.write(|db| {
            let sql = format!(
                "SELECT {}, sign_ins.id FROM sign_ins JOIN users ON users.id = user_id
                 WHERE refresh_digest = ? AND expires_ms > ?",
                users::COLUMNS
            );
            let found = db.first(&sql, (token.digest(), from_now(Duration::ZERO)), |row| Ok((users::read(row)?, row.get(3)?)))?;
            let Some((user, sign_in)) = found else { return Ok(None) };
            let sql = "UPDATE sign_ins SET previous_digest = refresh_digest, refresh_digest = ?, expires_ms = ? WHERE id = ?";
            db.run(sql, (refresh.digest(), from_now(REFRESH_LIFE), sign_in))?;
            Ok(Some(Grant { user, access: issue_access(db, sign_in, access_life)?, refresh }))
        })
    }

    /// Revokes the sign-in that `token` belongs to, with its access tokens.
    pub fn sign_out(&self, token: &Secret) -> Result<()> {
        let sql = "DELETE FROM sign_ins WHERE refresh_digest = ?1 OR previous_digest = ?1";
        self.write(|db| db.run(sql, [token.digest()]).map(drop))
    }

    pub fn user_of(&self, access: &Secret) -> Result<Option<User>> {
        let sql = format!(
            "SELECT {} FROM access_tokens
             JOIN sign_ins ON sign_ins.id = sign_in_id JOIN users ON users.id = user_id
             WHERE digest = ? AND access_tokens.expires_ms > ?",
            users::COLUMNS
        );
        self.read(|db| {
            db.first(
                &sql,
                (access.digest(), from_now(Duration::ZERO)),
                users::read,
            )
        })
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
