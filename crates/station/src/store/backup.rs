//! Copying the database out and back, safely even while a station is using it. A backup is a
//! SQLite file, whichever kind of database it came from.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use rusqlite::OpenFlags;
use rusqlite::backup::Backup;

use super::database::{Access, postgres, sqlite};
use super::transfer::replace_all;
use super::{
    Connection, DatabaseUrl, FILE_NAME, Presence, Result, Row, Store, StoreError, blocking, check,
    schema,
};
use crate::private;
use crate::secret::random_hex;

const SQLITE_HEADER: &[u8] = b"SQLite format 3\0";
/// What SQLite adds to a database's name for its side files.
const SIDE_FILES: [&str; 3] = ["-wal", "-shm", "-journal"];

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
            StoreError::Damaged(cause) | StoreError::Sql(cause) => Self::Damaged(cause),
            StoreError::Disk(cause) => io::Error::other(cause).into(),
            other => io::Error::other(other).into(),
        }
    }
}

/// A private file beside another, which goes when this is dropped unless it was renamed.
struct Draft(PathBuf);

impl Draft {
    fn beside(path: &Path) -> Result<Self> {
        let draft = path.with_extension(format!("{}.partial", random_hex::<4>()));
        private::create_file(&draft).map_err(StoreError::at(path))?;
        Ok(Self(draft))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        for side in SIDE_FILES.into_iter().chain([""]) {
            let _ = fs::remove_file(with_suffix(&self.0, side));
        }
    }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Writes a snapshot of the database to the new file `target`, which appears only once it is whole.
/// Nothing in the `data` folder is changed, so it may be read-only.
pub fn back_up(data: &Path, server: Option<&DatabaseUrl>, target: &Path) -> Result<()> {
    blocking(|| match server {
        Some(server) => {
            let db = Connection::Postgres(postgres::Client::connect(server)?);
            schema::migrate(&db)?;
            snapshot(&db, target)
        }
        None => reading(&data.join(FILE_NAME), target, |db| snapshot(db, target)),
    })
}

/// Reads a SQLite file. One in WAL mode cannot be opened where its side files cannot be made; no
/// station is writing there either, so then a copy is read, which is made `beside` another file.
fn reading<T>(
    path: &Path,
    beside: &Path,
    work: impl FnOnce(&Connection) -> Result<T>,
) -> Result<T> {
    let open = |path, flags| {
        let db = Connection::Sqlite(sqlite::open(path, flags)?);
        schema::version(&db).map(|_| db)
    };
    match open(path, OpenFlags::SQLITE_OPEN_READ_ONLY) {
        Err(StoreError::Disk(_)) => {}
        opened => return work(&opened?),
    }
    let copy = Draft::beside(beside)?;
    for part in ["", "-wal"] {
        let mut from = match fs::File::open(with_suffix(path, part)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && !part.is_empty() => continue,
            opened => opened.map_err(StoreError::at(path))?,
        };
        let to = with_suffix(&copy.0, part);
        let _ = fs::remove_file(&to);
        let copied = private::create_file(&to).and_then(|mut to| io::copy(&mut from, &mut to));
        copied.map_err(StoreError::at(beside))?;
    }
    work(&open(&copy.0, OpenFlags::SQLITE_OPEN_READ_WRITE)?)
}

fn snapshot(db: &Connection, target: &Path) -> Result<()> {
    let refusal = |kind, cause: &str| StoreError::at(target)(io::Error::new(kind, cause));
    if target.exists() {
        let cause = "it exists already; choose a new name";
        return Err(refusal(io::ErrorKind::AlreadyExists, cause));
    }
    let draft = Draft::beside(target)?;
    // The source is only read, so a disk that cannot be written is the target's.
    copy_to_file(db, &draft.0).map_err(|error| match error {
        StoreError::Full => refusal(io::ErrorKind::StorageFull, "the disk that it is on is full"),
        StoreError::Disk(cause) => refusal(io::ErrorKind::Other, &cause),
        other => other,
    })?;
    fs::rename(&draft.0, target).map_err(StoreError::at(target))
}

fn copy_to_file(db: &Connection, path: &Path) -> Result<()> {
    let mut file = sqlite::open(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    if let Connection::Sqlite(db) = db {
        // All pages in one step, so that a busy writer cannot keep restarting the copy.
        Backup::new(db, &mut file)?.run_to_completion(i32::MAX, Duration::from_millis(50), None)?;
    }
    let file = Connection::Sqlite(file);
    if let Connection::Postgres(_) = db {
        schema::migrate(&file)?;
        db.transact(Access::Snapshot, |db| {
            file.transact(Access::Write, |file| replace_all(db, file))
        })?;
    }
    // Out of WAL mode the copy is one file, readable from read-only media.
    file.batch("PRAGMA journal_mode = DELETE")
}

/// Replaces the database with the backup `source`. Returns where the replaced one was kept, if
/// there was one. Keeping and replacing are one write, so whatever a running station acknowledges
/// is in the one or the other.
pub async fn restore(
    data: &Path,
    server: Option<&DatabaseUrl>,
    source: &Path,
) -> Result<Option<PathBuf>> {
    let flawed = |flaw| StoreError::Backup {
        path: source.to_owned(),
        flaw,
    };
    let length = sqlite_length(source).map_err(flawed)?;
    private::create_dir(data).map_err(StoreError::at(data))?;
    let kept = name_to_keep(data, "restore");
    // The backup itself is never upgraded.
    let upgraded = Draft::beside(&kept)?;
    let examined = reading(source, &kept, |backup| match examine(backup, length) {
        Ok(()) => copy_to_file(backup, &upgraded.0),
        Err(flaw) => Err(flawed(flaw)),
    });
    examined.map_err(|error| match error {
        StoreError::Damaged(_) | StoreError::Foreign | StoreError::Newer { .. } => {
            flawed(error.into())
        }
        other => other,
    })?;
    let backup = sqlite::connect(&upgraded.0)?;
    schema::migrate(&backup)?;

    let had_one = server.is_some() || super::exists(data);
    if server.is_none() {
        clear_if_unusable(data, &kept).await?;
    }
    let store = Store::open(data, server).await?;
    let (readers, kept_path) = (&store.readers, &kept);
    let replacing = store.write(move |db| {
        db.allow_long_work()?;
        db.hold_all_writes()?;
        if had_one && !kept_path.exists() {
            snapshot(&readers.extra()?, kept_path)?;
        }
        replace_all(&backup, db)
    });
    replacing.await?;
    Ok(had_one.then_some(kept))
}

fn sqlite_length(source: &Path) -> Result<u64, BackupFlaw> {
    let mut start = Vec::new();
    let file = fs::File::open(source)?;
    let length = file.metadata()?.len();
    (file.take(SQLITE_HEADER.len() as u64)).read_to_end(&mut start)?;
    match start.as_slice() {
        [] => Err(BackupFlaw::Empty),
        start if SQLITE_HEADER.starts_with(start) => Ok(length),
        _ => Err(BackupFlaw::Foreign),
    }
}

fn examine(backup: &Connection, length: u64) -> Result<(), BackupFlaw> {
    // SQLite reads the missing end of a page as zeros, which its own check can pass.
    if !length.is_multiple_of(backup.one("PRAGMA page_size", &[], Row::take)?) {
        return Err(BackupFlaw::Damaged("its last page is incomplete".into()));
    }
    if schema::version(backup)? == 0 {
        return Err(BackupFlaw::Empty);
    }
    Ok(check(backup)?)
}

/// Moves a file that we cannot read to `kept`. That needs every station stopped, and so does a
/// file that is gone, since a station may still be using it.
async fn clear_if_unusable(data: &Path, kept: &Path) -> Result<()> {
    if super::exists(data) {
        match async { Store::open(data, None).await?.check().await }.await {
            Err(StoreError::Damaged(_) | StoreError::Newer { .. }) => {}
            outcome => return outcome,
        }
    }
    let _alone = Presence::alone(data)?;
    set_aside(data, kept)
}

/// A new name in `data`, for the database as it was before `change`.
pub(super) fn name_to_keep(data: &Path, change: &str) -> PathBuf {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    data.join(format!(
        "before-{change}-{}-{}.db",
        now.as_secs(),
        random_hex::<2>()
    ))
}

/// Renames the database's file, which nothing may have open.
pub(super) fn set_aside(data: &Path, kept: &Path) -> Result<()> {
    for side in SIDE_FILES.into_iter().chain([""]) {
        let file = with_suffix(&data.join(FILE_NAME), side);
        if file.exists() {
            fs::rename(&file, with_suffix(kept, side)).map_err(StoreError::at(&file))?;
        }
    }
    Ok(())
}
