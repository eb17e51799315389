//! A new plugin, ready to run and to edit.

use std::path::{Path, PathBuf};
use std::{fs, io};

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
    #[error("{} already exists", .0.display())]
    Exists(PathBuf),
    #[error("cannot write in {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
}

/// Makes the plugin `name` under `root`, with one capability of the same name.
pub fn scaffold(root: &Path, name: &str) -> Result<PathBuf, ScaffoldError> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    if name.len() > NAME_CHARS
        || !name.starts_with(|c: char| c.is_ascii_alphabetic())
        || !name.chars().all(is_plain)
    {
        return Err(ScaffoldError::Name(name.to_owned()));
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
