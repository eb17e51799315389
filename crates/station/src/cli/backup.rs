//! `backup` and `restore`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Folders, Outcome, say};
use crate::private;
use crate::store::{self, Store};

pub fn back_up(folders: &Folders, file: Option<PathBuf>) -> Outcome {
    let data = folders.existing_data()?;
    let name = format!(
        "station-{}.db",
        SystemTime::UNIX_EPOCH.elapsed()?.as_millis()
    );
    let target = match file {
        Some(folder) if folder.is_dir() => folder.join(name),
        Some(file) => file,
        None => {
            let folder = data.join("backups");
            private::create_dir(&folder)
                .map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
            folder.join(name)
        }
    };
    Store::open(&data)?.back_up(&target)?;
    say(target.display())
}

pub fn restore(folders: &Folders, file: &Path) -> Outcome {
    let kept = store::restore(&folders.data()?, file)?;
    say(format_args!("restored {}", file.display()))?;
    kept.map_or(Ok(()), |kept| {
        say(format_args!(
            "the replaced database is kept as {}",
            kept.display()
        ))
    })
}
