//! All that the station keeps, in one SQLite file or in PostgreSQL.
//!
//! Each method is one transaction and returns once it is committed. Methods that reach an
//! account's data take its [`User`], or a [`Session`], which only that user's lookup yields.

mod backup;
mod channels;
mod database;
mod documents;
mod error;
mod history;
mod holds;
mod letters;
mod messages;
mod presence;
mod schema;
mod search;
mod sessions;
mod sign_ins;
mod token_use;
mod transfer;
mod uploads;
mod users;
mod word_index;
mod wrong_passwords;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tokio::runtime::{Handle, RuntimeFlavor};

pub use backup::{BackupFlaw, back_up, restore};
pub use channels::{Arrival, Attempt, Taken};
pub use database::postgres::DatabaseUrl;
pub use database::{Connection, Row};
pub use documents::{Document, Heading, Hit, scope_name};
pub use error::{Result, StoreError};
pub use history::{History, Work};
pub use holds::{Hold, Holder, StationId};
pub use letters::{Mailbox, Receipt};
pub use messages::{Answer, Question, Replacement, Saving, StoredMessage};
pub use sessions::{Session, SessionFilter, SessionPatch, Status};
pub use sign_ins::{Grant, Refusal, Reuse};
pub use token_use::Account;
pub use transfer::move_to_postgres;
pub use uploads::Image;
pub use users::{Credentials, User, UserId};
pub use wrong_passwords::{FAILURES_PER_ACCOUNT, Guesser};

use self::database::{Access, NOW, Pool, postgres, sqlite};
use self::presence::Presence;

pub const FILE_NAME: &str = "station.db";

/// Reads have connections of their own, so that they never wait for a write to reach the disk.
#[derive(Clone)]
pub struct Store {
    writers: Arc<Pool>,
    readers: Arc<Pool>,
    /// For the health check, which must not queue: a load balancer would take a busy station for dead.
    prober: Arc<Pool>,
    /// `None` for SQLite.
    server: Option<DatabaseUrl>,
    _presence: Arc<Presence>,
}

impl Store {
    /// Opens the database at `server`, or else the one in the `data` folder, creating or migrating
    /// it as needed.
    pub async fn open(data: &Path, server: Option<&DatabaseUrl>) -> Result<Self> {
        let presence = Presence::shared(data)?;
        let (path, server) = (data.join(FILE_NAME), server.cloned());
        if server.is_none() {
            sqlite::create(&path)?;
        }
        let pool = |for_sqlite, for_postgres| {
            Arc::new(match (server.clone(), path.clone()) {
                (None, path) => Pool::new(for_sqlite, move || sqlite::connect(&path)),
                (Some(url), _) => Pool::new(for_postgres, move || {
                    postgres::Client::connect(&url).map(Connection::Postgres)
                }),
            })
        };
        let (writers, readers, prober) = (pool(1, 8), pool(4, 8), pool(1, 1));
        writers.with(schema::migrate).await?;
        Ok(Self {
            writers,
            readers,
            prober,
            server,
            _presence: Arc::new(presence),
        })
    }

    /// Whether other stations may be using the same database.
    pub fn is_shared(&self) -> bool {
        self.server.is_some()
    }

    pub async fn read<T>(&self, query: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.readers.transact(Access::Read, query).await
    }

    /// Runs `change` wholly or not at all.
    pub async fn write<T>(&self, change: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.writers.transact(Access::Write, change).await
    }

    async fn write_unflushed<T>(&self, change: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.writers.transact(Access::UnflushedWrite, change).await
    }

    pub async fn ping(&self) -> Result<()> {
        (self
            .prober
            .with(|db| db.batch("SELECT count(*) FROM users")))
        .await
    }

    /// Reads every page of a SQLite file, looking for damage.
    pub async fn check(&self) -> Result<()> {
        self.read(check).await
    }
}

/// Whether the `data` folder has a database. If that cannot be told, opening it will say why.
pub fn exists(data: &Path) -> bool {
    data.join(FILE_NAME).try_exists().unwrap_or(true)
}

/// Whether a station has made its tables at `server`.
pub fn exists_at(server: &DatabaseUrl) -> Result<bool> {
    blocking(|| {
        let db = Connection::Postgres(postgres::Client::connect(server)?);
        Ok(schema::version(&db)? > 0)
    })
}

fn check(db: &Connection) -> Result<()> {
    let sql = db.pick("PRAGMA quick_check(1)", "SELECT 'ok'");
    match db.one(sql, &[], Row::take::<String>)? {
        verdict if verdict == "ok" => Ok(()),
        verdict => Err(StoreError::Damaged(verdict)),
    }
}

/// Runs slow synchronous work without stalling other tasks. Unlike a spawned job it cannot be
/// abandoned half-way by a dropped request. It takes a thread, so callers bound how many run.
pub(crate) fn blocking<T>(work: impl FnOnce() -> T) -> T {
    match Handle::try_current().map(|runtime| runtime.runtime_flavor()) {
        Ok(RuntimeFlavor::MultiThread) => tokio::task::block_in_place(work),
        _ => work(),
    }
}

/// The moment `span` ahead, in Unix milliseconds.
fn from_now(span: Duration) -> i64 {
    let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + span;
    since_epoch.as_millis().try_into().unwrap_or(i64::MAX)
}
