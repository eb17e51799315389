//! Accounts.

use rusqlite::Row;

use super::{Result, Sql, Store};
use crate::secret::random_hex;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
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

pub(super) const COLUMNS: &str = "users.id, users.email, users.number = 1";

pub(super) fn read(row: &Row) -> rusqlite::Result<User> {
    Ok(User {
        id: UserId(row.get(0)?),
        email: row.get(1)?,
        is_owner: row.get(2)?,
    })
}

impl Store {
    /// `None` if the address is taken.
    pub fn add_user(&self, email: &str, password_hash: &str) -> Result<Option<User>> {
        let sql = "INSERT INTO users (id, email, password_hash) VALUES (?, ?, ?)
                   ON CONFLICT DO NOTHING RETURNING id, email, number = 1";
        self.write(|db| db.first(sql, (random_hex::<16>(), email, password_hash), read))
    }

    /// Every account, the owner first.
    pub fn users(&self) -> Result<Vec<User>> {
        self.read(|db| {
            db.all(
                &format!("SELECT {COLUMNS} FROM users ORDER BY number"),
                [],
                read,
            )
        })
    }

    pub fn owner(&self) -> Result<Option<User>> {
        Ok(self.users()?.into_iter().find(|user| user.is_owner))
    }

    /// The account and its password's hash.
    pub fn credentials(&self, email: &str) -> Result<Option<(User, String)>> {
        let sql = format!("SELECT {COLUMNS}, password_hash FROM users WHERE email = ?");
        self.read(|db| db.first(&sql, [email], |row| Ok((read(row)?, row.get(3)?))))
    }

    /// Also signs the account out everywhere.
    pub fn set_password(&self, user: &User, password_hash: &str) -> Result<()> {
        self.write(|db| {
            db.run(
                "UPDATE users SET password_hash = ? WHERE id = ?",
                [password_hash, &user.id.0],
            )?;
            db.run("DELETE FROM sign_ins WHERE user_id = ?", [&user.id.0])
                .map(drop)
        })
    }
}
