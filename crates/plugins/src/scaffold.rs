//! A new plugin, ready to run and to edit.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::SERVED_PREFIX;

const NAME_CHARS: usize = 48;

const FILES: [(&str, &str); 6] = [
    ("manifest.json", include_str!("../template/manifest.json")),
    ("index.js", include_str!("../template/index.js")),
    (
        "workflows/twice.json",
        include_str!("../template/twice.json"),
    ),
    ("sdk/index.d.ts", include_str!("../sdk/index.d.ts")),
    (
        "sdk/manifest.schema.json",
        include_str!("../sdk/manifest.schema.json"),
    ),
    ("sdk/workflow.schema.json", workflow::SCHEMA),
];

#[derive(Debug, thiserror::Error)]
pub enum ScaffoldError {
    #[error(
        "{0:?} cannot be a new plugin's name: use up to {NAME_CHARS} letters, digits and hyphens, starting with a letter"
    )]
    Name(String),
    #[error(
        "{0:?} cannot be a new plugin's name: its capability would have that name too, which is kept for the browser's and the station's own tools"
    )]
    Reserved(String),
    #[error("{} already exists", .0.display())]
    Exists(PathBuf),
    #[error("cannot write in {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
}

/// The panel offers `Ask-User` as `ask_user`, so that is the same name.
fn is_reserved(name: &str, taken: &[&str]) -> bool {
    let name = name.to_ascii_lowercase().replace('-', "_");
    actions::is_reserved(&name) || taken.contains(&&*name) || name.starts_with(SERVED_PREFIX)
}

/// Makes the plugin `name` under `root`, with one capability of the same name. `taken` names
/// the station's own tools.
pub fn scaffold(root: &Path, name: &str, taken: &[&str]) -> Result<PathBuf, ScaffoldError> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    if name.len() > NAME_CHARS
        || !name.starts_with(|c: char| c.is_ascii_alphabetic())
        || !name.chars().all(is_plain)
    {
        return Err(ScaffoldError::Name(name.to_owned()));
    }
    if is_reserved(name, taken) {
        return Err(ScaffoldError::Reserved(name.to_owned()));
    }
    let folder = root.join(name);
    if folder.symlink_metadata().is_ok() {
        return Err(ScaffoldError::Exists(folder));
    }
    let written = FILES.iter().try_for_each(|(file, template)| {
        let file = folder.join(file);
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(file, template.replace("PLUGIN_NAME", name))
    });
    match written {
        Ok(()) => Ok(folder),
        Err(cause) => Err(ScaffoldError::Write(folder, cause)),
    }
}
