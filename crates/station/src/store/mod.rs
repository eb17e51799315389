//! All that the station keeps, in one SQLite file.
//!
//! Each method is one transaction and returns once it is committed. Methods that reach an
//! account's data take its [`User`], or a [`Session`], which only that user's lookup yields.

mod backup;
mod channels;
mod documents;
mod messages;
mod presence;
mod schema;
mod search;
mod sessions;
mod sign_ins;
mod uploads;
mod users;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, Row, TransactionBehavior};
use tokio::runtime::{Handle, RuntimeFlavor};

pub use backup::{BackupFlaw, restore};
pub use channels::Arrival;
pub use documents::{Document, Hit, scope_name};
pub use messages::{Answer, History, Question, StoredMessage, Work};
pub use sessions::{Session, SessionFilter, SessionPatch, Status};
pub use sign_ins::{Grant, Reuse};
pub use uploads::Image;
pub use users::{User, UserId};

use self::presence::Presence;
use crate::{lock, private};

pub const FILE_NAME: &str = "station.db";
/// SQL for the present moment, in the form that the tables' defaults use.
const NOW: &str = "strftime('%Y-%m-%dT%H:%M:%fZ')";

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("The station's disk is full, so this was not saved. Free some space and try again.")]
    Full,
    #[error(
        "The station cannot use its database ({0}). Check that its disk is not full, read-only or failing."
    )]
    Disk(rusqlite::Error),
    #[error(
        "The database is damaged ({0}). Bring back a backup with `bridge-station restore FILE`."
    )]
    Damaged(String),
    #[error(
        "The database was written by a newer bridge-station (format {found}; this one reads up to {}). \
         It was left untouched. Upgrade bridge-station.",
        schema::VERSION
    )]
    Newer { found: usize },
    #[error(
        "The data folder's {FILE_NAME} is not a bridge-station database. It was left untouched."
    )]
    Foreign,
    #[error(
        "A running station still has the old database open, and would go on writing to it. \
         Nothing was changed: stop the station first, then restore again."
    )]
    InUse,
    #[error("Cannot restore {}: {flaw}. Nothing was changed.", path.display())]
    Backup { path: PathBuf, flaw: BackupFlaw },
    #[error("Cannot use {}: {source}.", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("The station's database failed: {0}.")]
    Sql(rusqlite::Error),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::SystemIoFailure | ErrorCode::ReadOnly | ErrorCode::CannotOpen) => {
                Self::Disk(error)
            }
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                Self::Damaged(error.to_string())
            }
            _ => Self::Sql(error),
        }
    }
}

impl StoreError {
    fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::File {
            path: path.to_owned(),
            source,
        }
    }
}

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

/// Reads have a connection of their own, so that they never wait for a write to reach the disk.
#[derive(Clone)]
pub struct Store {
    writer: Arc<Mutex<Connection>>,
    reader: Arc<Mutex<Connection>>,
    _presence: Arc<Presence>,
}

impl Store {
    /// Opens the database in the `data` folder, creating or migrating it as needed.
    pub fn open(data: &Path) -> Result<Self> {
        let presence = Presence::shared(data)?;
        let path = data.join(FILE_NAME);
        // Made here because SQLite would make it readable by all; its side files copy the mode.
        match private::create_file(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => private::restrict(&path),
            created => created.map(drop),
        }
        .map_err(StoreError::at(&path))?;
        let mut writer = connect(&path)?;
        schema::migrate(&mut writer)?;
        Ok(Self {
            writer: Arc::new(Mutex::new(writer)),
            reader: Arc::new(Mutex::new(connect(&path)?)),
            _presence: Arc::new(presence),
        })
    }

    /// Runs `query` on one consistent snapshot.
    pub fn read<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        blocking(|| {
            transact(
                &mut lock(&self.reader),
                TransactionBehavior::Deferred,
                query,
            )
        })
    }

    /// Runs `change` wholly or not at all.
    pub fn write<T>(&self, change: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.commit("PRAGMA synchronous = FULL", change)
    }

    /// Like [`Self::write`], but without waiting for the disk. The change survives a crash of the
    /// station at once, and a power cut after the next `write`.
    fn write_unflushed<T>(
        &self,
        change: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        self.commit("PRAGMA synchronous = NORMAL", change)
    }

    fn commit<T>(
        &self,
        durability: &str,
        change: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        blocking(|| {
            let mut writer = lock(&self.writer);
            writer.execute_batch(durability)?;
            transact(&mut writer, TransactionBehavior::Immediate, change)
        })
    }

    pub fn ping(&self) -> Result<()> {
        self.read(|db| db.query_row("SELECT count(*) FROM users", [], |_| Ok(())))
    }

    /// Reads every page, looking for damage.
    pub fn check(&self) -> Result<()> {
        check(&lock(&self.reader))
    }
}

/// Whether the `data` folder has a database. If that cannot be told, opening it will say why.
pub fn exists(data: &Path) -> bool {
    data.join(FILE_NAME).try_exists().unwrap_or(true)
}

fn connect(path: &Path) -> Result<Connection> {
    let db = Connection::open(path)?;
    db.busy_timeout(Duration::from_secs(10))?;
    db.set_prepared_statement_cache_capacity(48);
    db.execute_batch(
        "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON",
    )?;
    Ok(db)
}

fn check(db: &Connection) -> Result<()> {
    let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict == "ok" {
        Ok(())
    } else {
        Err(StoreError::Damaged(verdict))
    }
}

fn transact<T>(
    connection: &mut Connection,
    behavior: TransactionBehavior,
    work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
) -> Result<T> {
    let transaction = connection.transaction_with_behavior(behavior)?;
    let outcome = work(&transaction)?;
    transaction.commit()?;
    Ok(outcome)
}

/// Runs slow synchronous work without stalling other tasks. Unlike a spawned job it cannot be
/// abandoned half-way by a dropped request.
pub(crate) fn blocking<T>(work: impl FnOnce() -> T) -> T {
    match Handle::try_current().map(|runtime| runtime.runtime_flavor()) {
        Ok(RuntimeFlavor::MultiThread) => tokio::task::block_in_place(work),
        _ => work(),
    }
}

/// Shorthand for running cached statements.
trait Sql {
    fn run(&self, sql: &str, params: impl Params) -> rusqlite::Result<usize>;
    fn first<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Option<T>>;
    fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Vec<T>>;
}

impl Sql for Connection {
    fn run(&self, sql: &str, params: impl Params) -> rusqlite::Result<usize> {
        self.prepare_cached(sql)?.execute(params)
    }

    fn first<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Option<T>> {
        self.prepare_cached(sql)?.query_row(params, read).optional()
    }

    fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Vec<T>> {
        self.prepare_cached(sql)?.query_map(params, read)?.collect()
    }
}
