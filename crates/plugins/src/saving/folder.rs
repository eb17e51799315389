//! How a file is saved: into one folder, under a bare name, whole, and never over another file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::SaveError;
use crate::Config;

const NAME_BYTES: usize = 200;

/// `name` gains `extension` if it lacks it, and a number if it is taken.
pub fn save(
    config: &Config,
    name: &str,
    extension: &'static str,
    text: &str,
) -> Result<PathBuf, SaveError> {
    let stem = stem_of(name, extension).ok_or(SaveError::Name(extension))?;
    let folder = config.export_folder.as_ref().ok_or(SaveError::NoFolder)?;
    if holds_plugins(config, folder) {
        return Err(SaveError::AmongPlugins(folder.clone()));
    }
    write(folder, stem, extension, text).map_err(|cause| SaveError::Write(folder.clone(), cause))
}

fn stem_of<'a>(name: &'a str, extension: &str) -> Option<&'a str> {
    let name = name.trim();
    let parts = name.split_at_checked(name.len().saturating_sub(extension.len()));
    let stem = parts.filter(|(_, end)| end.eq_ignore_ascii_case(extension));
    let stem = stem.map_or(name, |(stem, _)| stem);
    let is_bare = (1..=NAME_BYTES).contains(&stem.len())
        && !stem.starts_with('.')
        && !stem.contains(is_forbidden)
        && !is_device(stem);
    is_bare.then_some(stem)
}

/// Path separators, what Windows forbids, and invisible characters that could disguise a name.
fn is_forbidden(c: char) -> bool {
    r#"/\:*?"<>|"#.contains(c)
        || c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn is_device(stem: &str) -> bool {
    let first = stem.split('.').next().unwrap_or(stem).to_ascii_lowercase();
    matches!(
        first.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}

/// Any project's plugins, not only this one's.
fn holds_plugins(config: &Config, folder: &Path) -> bool {
    let target = resolved(folder);
    let lowered = PathBuf::from(target.to_string_lossy().to_lowercase());
    let is_usual =
        |it: &Path| it.ends_with(".franklin/plugins") || it.ends_with(".blockrun/plugins");
    let roots = [config.dev_folder(), config.runtime_folder()];
    // A plugin's folder may be a link to somewhere else.
    let with_plugins = |root: PathBuf| {
        let entries = fs::read_dir(&root).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).chain([root])
    };
    let mut known = (roots.into_iter().chain(config.user_folder())).flat_map(with_plugins);
    lowered.ancestors().any(is_usual) || known.any(|it| target.starts_with(resolved(&it)))
}

/// With links followed, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((parent, name)) => resolved(parent).join(name),
        None => path.to_owned(),
    })
}

/// The text reaches the disk under a hidden name first, so that no failure leaves part of a file.
fn write(folder: &Path, stem: &str, extension: &str, text: &str) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let (draft, mut file) = create(folder, ".saving", ".partial")?;
    let written = (file.write_all(text.as_bytes())).and_then(|()| file.sync_all());
    drop(file);
    let saved = written.and_then(|()| {
        let (path, _) = create(folder, stem, extension)?;
        fs::rename(&draft, &path).inspect_err(|_| drop(fs::remove_file(&path)))?;
        Ok(path)
    });
    saved.inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// An empty file, under the first name that nothing has.
fn create(folder: &Path, stem: &str, extension: &str) -> io::Result<(PathBuf, File)> {
    let (mut path, mut number) = (folder.join(format!("{stem}{extension}")), 1_u64);
    loop {
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            created => return Ok((path, created?)),
        }
        path = folder.join(format!("{stem} ({number}){extension}"));
    }
}
