//! Limits password guessing. Only failures count, so honest sign-ins never use up the allowance.
//! They are kept in the database, so that every station of a team counts the same ones.

use std::time::Duration;

use sha2::{Digest, Sha256};

use super::{Result, Row, Store, from_now};

/// From one address. Someone elsewhere therefore cannot lock an account's user out with ten tries.
pub const FAILURES_PER_ACCOUNT: usize = 10;
/// For one account from all addresses, and for all accounts from one.
const FAILURES_IN_ALL: usize = 100;
const WINDOW: Duration = Duration::from_secs(5 * 60);

/// Who is trying to sign in as whom.
pub struct Guesser {
    email: [u8; 32],
    address: String,
}

impl Guesser {
    pub fn new(email: &str, address: &str) -> Self {
        Self {
            email: Sha256::digest(email).into(),
            address: address.into(),
        }
    }
}

struct Failure {
    is_same_email: bool,
    is_same_address: bool,
    expires_ms: i64,
}

/// When the next try is allowed, given the failures with the newest first.
fn held_until(failures: &[Failure]) -> Option<i64> {
    let past = |limit: usize, counts: fn(&&Failure) -> bool| {
        let oldest = failures.iter().filter(counts).nth(limit - 1);
        oldest.map(|failure| failure.expires_ms)
    };
    past(FAILURES_PER_ACCOUNT, |it| {
        it.is_same_email && it.is_same_address
    })
    .max(past(FAILURES_IN_ALL, |it| it.is_same_email))
    .max(past(FAILURES_IN_ALL, |it| it.is_same_address))
}

impl Store {
    /// How long the guesser must wait before the next try, if at all.
    pub async fn wait_for(&self, guesser: &Guesser) -> Result<Option<Duration>> {
        let sql = "SELECT email = ?1, address = ?2, expires_ms FROM wrong_passwords
                   WHERE (email = ?1 OR address = ?2) AND expires_ms > ?3 ORDER BY expires_ms DESC";
        let read = |row: &mut Row| {
            Ok(Failure {
                is_same_email: row.take()?,
                is_same_address: row.take()?,
                expires_ms: row.take()?,
            })
        };
        let now = from_now(Duration::ZERO);
        let failures = self.read(|db| db.all(sql, &[&guesser.email, &guesser.address, &now], read));
        let until = held_until(&failures.await?);
        Ok(until.map(|until| Duration::from_millis(until.abs_diff(now))))
    }

    pub async fn note_wrong_password(&self, guesser: &Guesser) -> Result<()> {
        self.write_unflushed(|db| {
            db.exclusively("wrong_passwords")?;
            let clear = "DELETE FROM wrong_passwords WHERE expires_ms <= ?1";
            db.run(clear, &[&from_now(Duration::ZERO)])?;
            let add = "INSERT INTO wrong_passwords VALUES (?1, ?2, ?3)";
            (db.run(add, &[&guesser.email, &guesser.address, &from_now(WINDOW)])).map(drop)
        })
        .await
    }

    /// Takes back the guesser's last failure, for a password that could not be checked.
    pub async fn withdraw_wrong_password(&self, guesser: &Guesser) -> Result<()> {
        let own = "FROM wrong_passwords WHERE email = ?1 AND address = ?2";
        let sql = format!("DELETE {own} AND expires_ms = (SELECT max(expires_ms) {own})");
        self.write_unflushed(|db| db.run(&sql, &[&guesser.email, &guesser.address]).map(drop))
            .await
    }

    /// Forgets one guesser's failures, or with `None` everyone's.
    pub async fn forget_wrong_passwords(&self, guesser: Option<&Guesser>) -> Result<()> {
        let own = "DELETE FROM wrong_passwords WHERE email = ?1 AND address = ?2";
        self.write_unflushed(|db| match guesser {
            Some(guesser) => db.run(own, &[&guesser.email, &guesser.address]).map(drop),
            None => db.batch("DELETE FROM wrong_passwords"),
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_failures_hold_one_account_at_one_address_and_a_hundred_hold_either_whole() {
        for (is_same_email, is_same_address, limit) in
            [(true, true, 10), (true, false, 100), (false, true, 100)]
        {
            let failures = Vec::from_iter((0..limit).rev().map(|expires_ms| Failure {
                is_same_email,
                is_same_address,
                expires_ms,
            }));
            assert_eq!(held_until(&failures[1..]), None);
            assert_eq!(held_until(&failures), Some(0));
        }
    }
}
