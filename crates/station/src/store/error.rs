//! Why the database could not be used.

use std::io;
use std::path::{Path, PathBuf};

use super::{BackupFlaw, FILE_NAME, schema};

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("The station's disk is full, so this was not saved. Free some space and try again.")]
    Full,
    #[error(
        "The station cannot use its database ({0}). Check that its disk is not full, read-only or failing."
    )]
    Disk(String),
    #[error("The station cannot reach its database ({0}).")]
    Unreachable(String),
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
        "That PostgreSQL database holds another program's tables. It was left untouched. Make an empty one for the station."
    )]
    Occupied,
    #[error(
        "That PostgreSQL database has accounts already, so nothing was moved. Make an empty one for the station."
    )]
    Inhabited,
    #[error(
        "A running station still has the old database open, and would go on writing to it. \
         Nothing was changed: stop the station first, then try again."
    )]
    InUse,
    #[error(
        "This was not saved, because the conversation was restored from a backup, deleted or continued elsewhere in the meantime."
    )]
    Overtaken,
    #[error("Cannot restore {}: {flaw}. Nothing was changed.", path.display())]
    Backup { path: PathBuf, flaw: BackupFlaw },
    #[error("Cannot use {}: {source}.", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("The station's database failed: {0}.")]
    Sql(String),
}

impl StoreError {
    pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::File {
            path: path.to_owned(),
            source,
        }
    }
}
