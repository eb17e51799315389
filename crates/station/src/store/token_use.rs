//! How many of the model's tokens each account has used, by the month in UTC.

use super::{Connection, NOW, Result, Row, Store, User, UserId, users};

/// An account as its station's owner sees it.
#[derive(Debug)]
pub struct Account {
    pub user: User,
    pub is_disabled: bool,
    pub month_tokens: u64,
    pub total_tokens: u64,
}

pub(super) fn add(db: &Connection, user: &UserId, tokens: u64) -> Result<()> {
    let sql = format!(
        "INSERT INTO token_use SELECT id, substr({NOW}, 1, 7), ?2 FROM users WHERE id = ?1
         ON CONFLICT (user_id, month) DO UPDATE SET tokens = token_use.tokens + excluded.tokens"
    );
    // A model's server may state any number, and the sum must not overflow.
    let tokens = tokens.min(u32::MAX.into());
    if tokens > 0 {
        db.run(&sql, &[&user.0, &tokens])?;
    }
    Ok(())
}

fn this_month() -> String {
    format!(
        "coalesce((SELECT tokens FROM token_use WHERE user_id = users.id AND month = substr({NOW}, 1, 7)), 0)"
    )
}

impl Store {
    /// For a turn that stores no answer.
    pub async fn count_tokens(&self, user: &UserId, tokens: u64) -> Result<()> {
        self.write(|db| add(db, user, tokens)).await
    }

    /// Every account, the owner first.
    pub async fn accounts(&self) -> Result<Vec<Account>> {
        let sql = format!(
            "SELECT {}, disabled, {},
                    (SELECT CAST(coalesce(sum(tokens), 0) AS BIGINT) FROM token_use WHERE user_id = users.id)
             FROM users ORDER BY number",
            users::COLUMNS,
            this_month()
        );
        let read = |row: &mut Row| {
            Ok(Account {
                user: users::read(row)?,
                is_disabled: row.take()?,
                month_tokens: row.take()?,
                total_tokens: row.take()?,
            })
        };
        self.read(|db| db.all(&sql, &[], read)).await
    }

    /// The account's questions today and its tokens this month.
    pub async fn recent_use(&self, user: &User) -> Result<(u64, u64)> {
        let sql = format!(
            "SELECT (SELECT count(*) FROM sessions JOIN messages ON session_id = sessions.id
                     WHERE user_id = ?1 AND role = 'user' AND updated_at >= substr({NOW}, 1, 10)
                       AND messages.created_at >= substr({NOW}, 1, 10)), {}
             FROM users WHERE id = ?1",
            this_month()
        );
        let read = |row: &mut Row| Ok((row.take()?, row.take()?));
        let found = self.read(|db| db.first(&sql, &[&user.id.0], read));
        Ok(found.await?.unwrap_or_default())
    }
}
