//! Accounts.

use serde::{Deserialize, Serialize};

use super::sign_ins::end_all;
use super::{Refusal, Result, Row, Store, word_index};
use crate::secret::random_hex;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct UserId(pub(super) String);

impl UserId {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct User {
    pub id: UserId,
    pub email: String,
    /// The first account owns the station.
    pub is_owner: bool,
}

pub struct Credentials {
    pub user: User,
    pub password_hash: String,
    pub is_disabled: bool,
}

pub(super) const COLUMNS: &str = "users.id, users.email, users.number = 1";

pub(super) fn read(row: &mut Row) -> Result<User> {
    Ok(User {
        id: UserId(row.take()?),
        email: row.take()?,
        is_owner: row.take()?,
    })
}

impl Store {
    /// `None` if the address is taken.
    pub async fn add_user(&self, email: &str, password_hash: &str) -> Result<Option<User>> {
        let sql = "INSERT INTO users (number, id, email, password_hash)
                   VALUES ((SELECT coalesce(max(number), 0) + 1 FROM users), ?1, ?2, ?3)
                   ON CONFLICT DO NOTHING RETURNING id, email, number = 1";
        self.write(|db| {
            db.exclusively("users")?;
            db.first(sql, &[&random_hex::<16>(), &email, &password_hash], read)
        })
        .await
    }

    /// Every account, the owner first.
    pub async fn users(&self) -> Result<Vec<User>> {
        let sql = format!("SELECT {COLUMNS} FROM users ORDER BY number");
        self.read(|db| db.all(&sql, &[], read)).await
    }

    pub async fn owner(&self) -> Result<Option<User>> {
        let sql = format!("SELECT {COLUMNS} FROM users WHERE number = 1");
        self.read(|db| db.first(&sql, &[], read)).await
    }

    pub async fn credentials(&self, email: &str) -> Result<Option<Credentials>> {
        let sql = format!("SELECT {COLUMNS}, password_hash, disabled FROM users WHERE email = ?1");
        let read = |row: &mut Row| {
            Ok(Credentials {
                user: read(row)?,
                password_hash: row.take()?,
                is_disabled: row.take()?,
            })
        };
        self.read(|db| db.first(&sql, &[&email], read)).await
    }

    /// Also signs the account out everywhere.
    pub async fn set_password(&self, user: &User, password_hash: &str) -> Result<()> {
        let sql = "UPDATE users SET password_hash = ?1 WHERE id = ?2";
        self.write(|db| {
            db.run(sql, &[&password_hash, &user.id.0])?;
            end_all(db, user, Refusal::PasswordChanged)
        })
        .await
    }

    /// Disabling signs the account out everywhere, and keeps its data.
    pub async fn set_disabled(&self, user: &User, is_disabled: bool) -> Result<()> {
        let sql = "UPDATE users SET disabled = ?1 WHERE id = ?2";
        self.write(|db| {
            db.run(sql, &[&is_disabled, &user.id.0])?;
            if is_disabled {
                end_all(db, user, Refusal::Disabled)?;
            }
            Ok(())
        })
        .await
    }

    /// False for an account that is disabled or gone.
    pub async fn is_enabled(&self, user: &UserId) -> Result<bool> {
        let sql = "SELECT count(*) FROM users WHERE id = ?1 AND disabled = 0";
        self.read(|db| db.one(sql, &[&user.0], Row::take)).await
    }

    /// Removes the account with all its conversations, images and notes.
    pub async fn delete_user(&self, user: &User) -> Result<()> {
        self.write(|db| {
            let notes = "SELECT id FROM documents WHERE user_id = ?1";
            for note in db.all(notes, &[&user.id.0], Row::take)? {
                word_index::remove(db, note)?;
            }
            (db.run("DELETE FROM users WHERE id = ?1", &[&user.id.0])).map(drop)
        })
        .await
    }
}
