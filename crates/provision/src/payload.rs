//! A folder of files that rides at the end of a program, where the system's loader does not look.
//! Packaging then needs no second compilation, and one built extension serves every platform.
//!
//! It is each file's name and content, each after its length; then the length of all that; then `MARK`.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path};

use crate::error::{Context, Result};
use crate::files;

const MARK: &[u8; 16] = b"bridge-payload-1";
const TRAILER_BYTES: u64 = 8 + MARK.len() as u64;

/// Each file's path, with `/` between its parts, and its content.
pub type Files = Vec<(String, Vec<u8>)>;

pub fn of_folder(folder: &Path) -> Result<Files> {
    let read = |file: &Path| {
        let parts = file.strip_prefix(folder).unwrap_or(file).iter();
        let name = Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/");
        let content = fs::read(file).context(format_args!("cannot read {}", file.display()))?;
        Ok((name, content))
    };
    files::find(folder, "").iter().map(|it| read(it)).collect()
}

pub fn append(program: &Path, files: &Files) -> Result {
    let mut bytes = Vec::new();
    for part in files
        .iter()
        .flat_map(|(name, content)| [name.as_bytes(), content])
    {
        bytes.extend((part.len() as u64).to_le_bytes());
        bytes.extend_from_slice(part);
    }
    bytes.extend((bytes.len() as u64).to_le_bytes());
    bytes.extend(MARK);
    let written = files::append_to(program)?.write_all(&bytes);
    written.context(format_args!("cannot write {}", program.display()))
}

/// `None` if the program carries nothing.
pub fn read(program: &Path) -> Result<Option<Files>> {
    let shown = program.display();
    let bytes = read_bytes(program).context(format_args!("cannot read {shown}"))?;
    let damaged = format_args!("{shown} is damaged; download it again");
    bytes.map(|it| parse(&it).context(damaged)).transpose()
}

fn read_bytes(program: &Path) -> io::Result<Option<Vec<u8>>> {
    let mut file = File::open(program)?;
    let Some(end) = file.metadata()?.len().checked_sub(TRAILER_BYTES) else {
        return Ok(None);
    };
    let (mut length, mut mark) = ([0; 8], [0; MARK.len()]);
    file.seek(SeekFrom::Start(end))?;
    file.read_exact(&mut length)?;
    file.read_exact(&mut mark)?;
    if mark != *MARK {
        return Ok(None);
    }
    let (start, mut bytes) = (end.saturating_sub(u64::from_le_bytes(length)), Vec::new());
    file.seek(SeekFrom::Start(start))?;
    file.take(end - start).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

fn parse(mut bytes: &[u8]) -> Option<Files> {
    let mut files = Files::new();
    while !bytes.is_empty() {
        let name = str::from_utf8(take_part(&mut bytes)?).ok()?;
        let mut parts = Path::new(name).components();
        if !parts.all(|part| matches!(part, Component::Normal(_))) {
            return None;
        }
        files.push((name.to_owned(), take_part(&mut bytes)?.to_vec()));
    }
    Some(files)
}

fn take_part<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (part, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    *bytes = rest;
    Some(part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_appended_is_read_back_unless_it_would_leave_its_folder() {
        let program = std::env::temp_dir().join(format!("payload-{}", std::process::id()));
        let carried = |name: &str| {
            files::write(&program, "a program, with no payload of its own").unwrap();
            assert_eq!(read(&program).unwrap(), None);
            let files = vec![("empty".into(), vec![]), (name.into(), MARK.to_vec())];
            append(&program, &files).unwrap();
            read(&program).map(|read| read == Some(files))
        };
        assert!(carried("icons/图.png").unwrap());
        assert!(
            carried("../up")
                .unwrap_err()
                .to_string()
                .contains("damaged")
        );
        files::remove(&program).unwrap();
    }
}
