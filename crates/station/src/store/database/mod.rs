//! One way to run SQL on SQLite and on PostgreSQL.
//!
//! Statements are written once, in what the two have in common, with parameters as `?1`, `?2`.
//! SQLite runs one write at a time and PostgreSQL many, so a write that acts on what it has read
//! first takes a lock: by updating the row, or with [`Connection::exclusively`].

mod pool;
pub mod postgres;
pub mod sqlite;
mod value;

pub use pool::Pool;
pub use value::{Param, Params, Row, Value};

use super::{Result, StoreError};

/// SQL for the present moment, as ISO 8601 text in UTC.
pub const NOW: &str = "strftime('%Y-%m-%dT%H:%M:%fZ')";

pub enum Connection {
    Sqlite(rusqlite::Connection),
    Postgres(postgres::Client),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Each statement sees only what has been committed.
    Read,
    /// Every statement sees the same moment.
    Snapshot,
    Write,
    /// On SQLite, without waiting for the disk. The change survives a crash of the station at
    /// once, and a power cut after the next `Write`.
    UnflushedWrite,
}

impl Connection {
    /// Whichever of the two is in this database's dialect.
    pub fn pick<T>(&self, sqlite: T, postgres: T) -> T {
        match self {
            Self::Sqlite(_) => sqlite,
            Self::Postgres(_) => postgres,
        }
    }

    /// Runs statements that have no parameters.
    pub fn batch(&self, sql: &str) -> Result<()> {
        match self {
            Self::Sqlite(db) => Ok(db.execute_batch(sql)?),
            Self::Postgres(db) => db.batch(sql),
        }
    }

    /// Returns how many rows were changed.
    pub fn run(&self, sql: &str, params: &Params) -> Result<u64> {
        match self {
            Self::Sqlite(db) => sqlite::run(db, sql, params),
            Self::Postgres(db) => db.each(sql, params, &mut |_| Ok(())),
        }
    }

    /// Holds one row at a time.
    pub fn each(
        &self,
        sql: &str,
        params: &Params,
        visit: &mut dyn FnMut(Row) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Sqlite(db) => sqlite::each(db, sql, params, visit),
            Self::Postgres(db) => db.each(sql, params, visit).map(drop),
        }
    }

    pub fn all<T>(
        &self,
        sql: &str,
        params: &Params,
        read: impl Fn(&mut Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.each(sql, params, &mut |mut row| {
            read(&mut row).map(|it| rows.push(it))
        })?;
        Ok(rows)
    }

    /// For a statement that gives at most one row.
    pub fn first<T>(
        &self,
        sql: &str,
        params: &Params,
        read: impl Fn(&mut Row) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.all(sql, params, read)?.pop())
    }

    /// For a statement that always gives one row.
    pub fn one<T>(
        &self,
        sql: &str,
        params: &Params,
        read: impl Fn(&mut Row) -> Result<T>,
    ) -> Result<T> {
        (self.first(sql, params, read)?).ok_or_else(|| StoreError::Sql("a row is missing".into()))
    }

    /// Until this write ends, no other that asks for `name` goes on.
    pub fn exclusively(&self, name: &str) -> Result<()> {
        let lock = "SELECT 1 FROM pg_advisory_xact_lock(1, hashtext(?1))";
        match self {
            Self::Sqlite(_) => Ok(()),
            Self::Postgres(_) => self.run(lock, &[&name]).map(drop),
        }
    }

    /// Until this write ends, others can read but not write. Locking the tables one by one would
    /// deadlock with a write that has locked another first.
    pub fn hold_all_writes(&self) -> Result<()> {
        self.batch(self.pick(
            "",
            "SELECT pg_advisory_xact_lock(2, hashtext(current_schema()))",
        ))
    }

    /// Lifts this connection's time limits, for a copy that takes as long as the database is large.
    pub fn allow_long_work(&self) -> Result<()> {
        match self {
            Self::Sqlite(_) => Ok(()),
            Self::Postgres(db) => db.allow_long_work(),
        }
    }

    /// Runs `work` wholly or not at all.
    pub fn transact<T>(&self, access: Access, work: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let begin = match (self, access) {
            (Self::Sqlite(_), Access::Read | Access::Snapshot) => "BEGIN",
            (Self::Sqlite(_), Access::Write) => "PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
            (Self::Sqlite(_), Access::UnflushedWrite) => {
                "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE"
            }
            (Self::Postgres(_), Access::Read) => return work(self),
            (Self::Postgres(_), Access::Snapshot) => "BEGIN ISOLATION LEVEL REPEATABLE READ",
            (Self::Postgres(_), _) => {
                "BEGIN ISOLATION LEVEL READ COMMITTED;
                 SELECT pg_advisory_xact_lock_shared(2, hashtext(current_schema()))"
            }
        };
        let outcome = (self.batch(begin).and_then(|()| work(self)))
            .and_then(|done| self.batch("COMMIT").map(|()| done));
        if outcome.is_err() {
            // It fails where the database has rolled back by itself.
            let _ = self.batch("ROLLBACK");
        }
        outcome
    }

    fn is_broken(&self) -> bool {
        matches!(self, Self::Postgres(db) if db.is_broken())
    }
}
