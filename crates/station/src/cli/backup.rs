//! `backup`, `restore` and `move-database`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Folders, Outcome, say};
use crate::private;
use crate::store;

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
                .map_err(|error| format!("cannot make {}: {error}. Name a file elsewhere, as in `bridge-station backup FILE`", folder.display()))?;
            folder.join(name)
        }
    };
    store::back_up(&data, folders.database_url()?.as_ref(), &target)?;
    say(target.display())
}

pub async fn restore(folders: &Folders, file: &Path) -> Outcome {
    let kept = store::restore(&folders.data()?, folders.database_url()?.as_ref(), file).await?;
    say(format_args!("restored {}", file.display()))?;
    kept.map_or(Ok(()), |kept| {
        say(format_args!(
            "the replaced database is kept as {}",
            kept.display()
        ))
    })
}

pub fn move_database(folders: &Folders) -> Outcome {
    let data = folders.data()?;
    let server = (folders.database_url()?).ok_or(
        "name the PostgreSQL database with --database-url postgres://USER:PASSWORD@HOST/DATABASE",
    )?;
    if !store::exists(&data) {
        return Err(format!(
            "there is no {} in {} to move; check --data",
            store::FILE_NAME,
            data.display()
        )
        .into());
    }
    let moved = store::move_to_postgres(&data, &server)?;
    for (table, rows) in moved.counts {
        say(format_args!("{rows:>9} {table}"))?;
    }
    say(format_args!(
        "moved to {server}. Give every command the same --database-url from now on. The file is kept as {}",
        moved.kept.display()
    ))
}
