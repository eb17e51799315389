//! Writing under the data folder, which may not exist yet and which only its owner may read.

use std::io::{self, Write};
use std::path::Path;
use std::{fs, process};

pub fn create_dir(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Replaces `file` in one step, so that another station never reads half of it.
pub fn write(file: &Path, content: &[u8]) -> io::Result<()> {
    file.parent().map_or(Ok(()), create_dir)?;
    let draft = file.with_added_extension(format!("{}.tmp", process::id()));
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let options = options.write(true).create(true).truncate(true);
    options.open(&draft)?.write_all(content)?;
    fs::rename(draft, file)
}
