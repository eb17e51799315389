//! File operations whose errors name the file.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::error::{Context, Result};

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).context(format_args!("cannot read {}", path.display()))
}

pub fn create_folder(path: &Path) -> Result {
    fs::create_dir_all(path).context(format_args!("cannot create {}", path.display()))
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result {
    path.parent().map(create_folder).transpose()?;
    fs::write(path, content).context(format_args!("cannot write {}", path.display()))
}

pub fn append_to(path: &Path) -> Result<fs::File> {
    path.parent().map(create_folder).transpose()?;
    let file = fs::File::options().create(true).append(true).open(path);
    file.context(format_args!("cannot write {}", path.display()))
}

pub fn rename(from: &Path, to: &Path) -> Result {
    fs::rename(from, to).context(format_args!("cannot move {}", from.display()))
}

pub fn remove(path: &Path) -> Result {
    fs::remove_file(path).context(format_args!("cannot remove {}", path.display()))
}

pub fn remove_folder(path: &Path) -> Result {
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result.context(format_args!("cannot remove {}", path.display())),
    }
}

/// Has `fill` write a new folder, which then takes the place of `folder`. If it fails, the old one stays.
pub fn replace_folder(folder: &Path, fill: impl FnOnce(&Path) -> Result) -> Result {
    let [stage, old] =
        ["new", "old"].map(|it| folder.with_added_extension(format!("{it}.partial")));
    remove_folder(&stage)?;
    remove_folder(&old)?;
    create_folder(&stage)?;
    let replaced = fill(&stage).and_then(|()| {
        if folder.exists() {
            rename(folder, &old)?;
        }
        rename(&stage, folder).inspect_err(|_| drop(rename(&old, folder)))
    });
    replaced
        .and(remove_folder(&stage))
        .and_then(|()| remove_folder(&old))
}

/// Copies a file, or a folder's content over what `to` already holds.
pub fn copy(from: &Path, to: &Path) -> Result {
    if from.is_dir() {
        return children(from)
            .iter()
            .try_for_each(|child| copy(child, &to.join(name(child))));
    }
    to.parent().map(create_folder).transpose()?;
    fs::copy(from, to).context(format_args!("cannot copy {}", from.display()))?;
    Ok(())
}

/// A folder's entries by name; none if there is no such folder.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Every file at or below `path` whose name ends in `suffix`.
pub fn find(path: &Path, suffix: &str) -> Vec<PathBuf> {
    if path.is_dir() {
        let children = children(path);
        children.iter().flat_map(|it| find(it, suffix)).collect()
    } else if path.exists() && name(path).ends_with(suffix) {
        vec![path.to_owned()]
    } else {
        Vec::new()
    }
}

pub fn name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// Text that changes whenever one of the files does.
pub fn fingerprint(paths: &[PathBuf]) -> String {
    let describe = |path: &PathBuf| {
        let facts = fs::metadata(path).map(|file| (file.len(), file.modified().ok()));
        format!("{} {:?}\n", path.display(), facts.ok())
    };
    paths.iter().map(describe).collect()
}

/// Runs `step` unless it last succeeded with the same `inputs`, as recorded in `stamp`.
pub fn unless_fresh(stamp: &Path, inputs: &str, step: impl FnOnce() -> Result) -> Result {
    if read(stamp).is_ok_and(|recorded| recorded == inputs) {
        return Ok(());
    }
    step()?;
    write(stamp, inputs)
}
