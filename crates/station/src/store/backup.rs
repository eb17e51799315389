//! Copying the database out and back, safely even while a station is using it.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use rusqlite::backup::Backup;
use rusqlite::{Connection, OpenFlags};

use super::{FILE_NAME, Result, Store, StoreError, check, connect, schema};
use crate::private;
use crate::secret::random_hex;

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
    fs::metadata(source).map_err(StoreError::at(source))?;
    let backup = Connection::open_with_flags(source, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    match schema::version(&backup) {
        Ok(0) | Err(StoreError::Damaged(_)) => return Err(StoreError::Foreign),
        other => other?,
    };
    check(&backup)?;

    let live = data.join(FILE_NAME);
    let seconds = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_secs();
    let kept = live
        .exists()
        .then(|| data.join(format!("before-restore-{seconds}-{}.db", random_hex::<2>())));
    if let Some(kept) = &kept {
        set_aside(data, kept)?;
    }
    Store::open(data)?;
    let mut db = connect(&live)?;
    copy(&backup, &mut db)?;
    schema::migrate(&mut db)?;
    Ok(kept)
}

/// Copies a sound database, since a station may have it open, and moves one that we cannot read.
fn set_aside(data: &Path, kept: &Path) -> Result<()> {
    match Store::open(data).and_then(|store| store.check().map(|()| store)) {
        Ok(store) => store.back_up(kept),
        Err(StoreError::Damaged(_) | StoreError::Newer { .. }) => {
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
