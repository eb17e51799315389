//! Copying the database out and back, safely even while a station is using it.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use rusqlite::backup::Backup;
use rusqlite::{Connection, OpenFlags};

use super::{FILE_NAME, Presence, Result, Store, StoreError, check, connect, schema};
use crate::private;
use crate::secret::random_hex;

const SQLITE_HEADER: &[u8] = b"SQLite format 3\0";

/// Why a file cannot be restored.
#[derive(Debug, thiserror::Error)]
pub enum BackupFlaw {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is empty, so it is not a bridge-station database")]
    Empty,
    #[error("it is not a bridge-station database")]
    Foreign,
    #[error("it is damaged or cut short ({0}); use another backup")]
    Damaged(String),
    #[error("it was written by a newer bridge-station (format {0}); upgrade this one")]
    Newer(usize),
}

impl From<StoreError> for BackupFlaw {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Foreign => Self::Foreign,
            StoreError::Newer { found } => Self::Newer(found),
            StoreError::Damaged(cause) => Self::Damaged(cause),
            StoreError::Sql(cause) => Self::Damaged(cause.to_string()),
            StoreError::Disk(cause) => io::Error::other(cause).into(),
            other => io::Error::other(other).into(),
        }
    }
}

impl Store {
    /// Writes a snapshot to the new file `target`, which appears only once it is whole.
    pub fn back_up(&self, target: &Path) -> Result<()> {
        if target.exists() {
            let refusal = io::Error::new(
                io::ErrorKind::AlreadyExists,
                "it exists already; choose a new name",
            );
            return Err(StoreError::at(target)(refusal));
        }
        let partial = target.with_extension(format!("{}.partial", random_hex::<4>()));
        private::create_file(&partial).map_err(StoreError::at(target))?;
        let outcome = self.read(|db| {
            let mut snapshot = Connection::open(&partial)?;
            copy(db, &mut snapshot)?;
            // Out of WAL mode the snapshot is one file, readable from read-only media.
            snapshot.pragma_update(None, "journal_mode", "DELETE")
        });
        let outcome =
            outcome.and_then(|()| fs::rename(&partial, target).map_err(StoreError::at(target)));
        if outcome.is_err() {
            let _ = fs::remove_file(&partial);
        }
        outcome
    }
}

/// Replaces the database in `data` with the backup `source`. Returns where the replaced one was
/// kept, if there was one.
pub fn restore(data: &Path, source: &Path) -> Result<Option<PathBuf>> {
    let backup = open_backup(source).map_err(|flaw| StoreError::Backup {
        path: source.to_owned(),
        flaw,
    })?;
    let live = data.join(FILE_NAME);
    let seconds = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_secs();
    let kept = live
        .exists()
        .then(|| data.join(format!("before-restore-{seconds}-{}.db", random_hex::<2>())));
    match &kept {
        Some(kept) => set_aside(data, kept)?,
        // A station may still be using one that was deleted.
        None => drop(Presence::alone(data)?),
    }
    Store::open(data)?;
    let mut db = connect(&live)?;
    copy(&backup, &mut db)?;
    schema::migrate(&mut db)?;
    Ok(kept)
}

fn open_backup(source: &Path) -> Result<Connection, BackupFlaw> {
    let mut start = Vec::new();
    let file = fs::File::open(source)?;
    let length = file.metadata()?.len();
    file.take(SQLITE_HEADER.len() as u64)
        .read_to_end(&mut start)?;
    if start.is_empty() {
        return Err(BackupFlaw::Empty);
    }
    if !SQLITE_HEADER.starts_with(&start) {
        return Err(BackupFlaw::Foreign);
    }
    let backup = Connection::open_with_flags(source, OpenFlags::SQLITE_OPEN_READ_ONLY)
        .map_err(StoreError::from)?;
    let page: u64 = backup
        .pragma_query_value(None, "page_size", |row| row.get(0))
        .map_err(StoreError::from)?;
    // SQLite reads the missing end of a page as zeros, which its own check can pass.
    if !length.is_multiple_of(page) {
        return Err(BackupFlaw::Damaged("its last page is incomplete".into()));
    }
    if schema::version(&backup)? == 0 {
        return Err(BackupFlaw::Empty);
    }
    check(&backup)?;
    Ok(backup)
}

/// Copies a sound database, since a station may have it open, and moves one that we cannot read.
fn set_aside(data: &Path, kept: &Path) -> Result<()> {
    match Store::open(data).and_then(|store| store.check().map(|()| store)) {
        Ok(store) => store.back_up(kept),
        Err(StoreError::Damaged(_) | StoreError::Newer { .. }) => {
            let _alone = Presence::alone(data)?;
            for extension in ["db", "db-wal", "db-shm"] {
                let file = data.join(FILE_NAME).with_extension(extension);
                if file.exists() {
                    fs::rename(&file, kept.with_extension(extension))
                        .map_err(StoreError::at(&file))?;
                }
            }
            Ok(())
        }
        Err(error) => Err(error),
    }
}

/// All pages in one step, so that a busy writer cannot keep restarting the copy.
fn copy(from: &Connection, to: &mut Connection) -> rusqlite::Result<()> {
    Backup::new(from, to)?.run_to_completion(i32::MAX, Duration::from_millis(50), None)
}
