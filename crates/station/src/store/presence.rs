//! Knowing whether any process has the database open.
//!
//! The lock is on a file of its own, because closing any handle of the database would release
//! SQLite's locks. Where the file system has no locks, the station works without this guard.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use super::{Result, StoreError};
use crate::private;

const FILE_NAME: &str = "station.lock";

/// Lasts until it is dropped or its process ends.
pub struct Presence {
    _locked: File,
}

impl Presence {
    /// Waits for a process that is there [alone](Self::alone).
    pub fn shared(data: &Path) -> Result<Self> {
        let file = open(data)?;
        let _ = file.lock_shared();
        Ok(Self { _locked: file })
    }

    /// For putting another file in the database's place: whoever had the old one open would go on
    /// writing to it.
    pub fn alone(data: &Path) -> Result<Self> {
        let file = open(data)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(StoreError::InUse),
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { _locked: file }),
        }
    }
}

fn open(data: &Path) -> Result<File> {
    private::create_dir(data).map_err(StoreError::at(data))?;
    let path = data.join(FILE_NAME);
    if let Err(error) = private::create_file(&path)
        && error.kind() != io::ErrorKind::AlreadyExists
    {
        return Err(StoreError::at(&path)(error));
    }
    // NFS wants read access for a shared lock, and write access for an exclusive one.
    let opened = File::options().read(true).write(true).open(&path);
    opened.map_err(StoreError::at(&path))
}
