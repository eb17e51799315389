//! How a command finds the running station, and is let in: two private files in the data folder.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::private;
use crate::secret::{Secret, random_hex};

const ADDRESS: &str = "station.url";
const TOKEN: &str = "mcp-token";

#[derive(Clone)]
pub struct Door {
    pub data: PathBuf,
}

/// The address counts for as long as this lasts. Were a dead station's to count, the token would go
/// to whichever program has its port now.
pub struct Announcement {
    _locked: File,
}

impl Door {
    pub fn announce(&self, url: &str) -> io::Result<Announcement> {
        self.put(ADDRESS, url, |draft, path| {
            let file = File::open(draft)?;
            _ = file.lock_shared();
            fs::rename(draft, path)?;
            Ok(Announcement { _locked: file })
        })
    }

    /// `None` if no station is running.
    pub fn address(&self) -> Option<String> {
        let path = self.data.join(ADDRESS);
        // NFS wants write access for an exclusive lock. Where there are no locks, the file is believed.
        let file = File::options().read(true).write(true).open(path).ok()?;
        let _: TryLockError = file.try_lock().err()?;
        io::read_to_string(file).ok()
    }

    /// Made on first use, and read each time, so that deleting the file shuts out whoever has it.
    pub fn token(&self) -> io::Result<Secret> {
        let path = self.data.join(TOKEN);
        if !path.exists() {
            // Unlike a rename, a link fails if another process was first.
            let made = self.put(TOKEN, Secret::generate().expose(), |draft, path| {
                fs::hard_link(draft, path)
            });
            made.or_else(|error| path.exists().then_some(()).ok_or(error))?;
        }
        match fs::read_to_string(&path)?.trim() {
            "" => Err(io::Error::other(format!(
                "{} is empty; delete it",
                path.display()
            ))),
            token => Ok(Secret::new(token)),
        }
    }

    /// No reader sees a part of the text.
    fn put<T>(
        &self,
        name: &str,
        text: &str,
        place: impl FnOnce(&Path, &Path) -> io::Result<T>,
    ) -> io::Result<T> {
        let draft = self.data.join(format!(".{name}.{}", random_hex::<4>()));
        let written = private::create_file(&draft)?.write_all(text.as_bytes());
        let placed = written.and_then(|()| place(&draft, &self.data.join(name)));
        _ = fs::remove_file(draft);
        placed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_counts_only_while_its_station_runs_and_a_token_until_it_is_deleted() {
        let folder = tempfile::tempdir().unwrap();
        let data = folder.path().to_owned();
        let door = Door { data };
        let running = door.announce("http://127.0.0.1:1").unwrap();
        assert_eq!(door.address().unwrap(), "http://127.0.0.1:1");
        drop(running);
        assert_eq!(door.address(), None);

        let token = door.token().unwrap();
        assert_eq!(door.token().unwrap(), token);
        assert!(private::is_private(&door.data.join(TOKEN)).unwrap());
        fs::remove_file(door.data.join(TOKEN)).unwrap();
        assert_ne!(door.token().unwrap(), token);
    }
}
