//! A plugin's own scripts as they are when it loads. Node runs these copies, so that a call under
//! way that imports one late does not get a newer edit, and a script saved as UTF-16 runs too.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::path::Path;

/// Node reads any that do not fit by itself, as UTF-8.
const MAX_BYTES: u64 = 8 << 20;

/// By path. One that cannot be read matters only if it is imported, and Node reports it then.
pub fn read(root: &Path) -> BTreeMap<String, String> {
    let (mut scripts, mut room) = (BTreeMap::new(), MAX_BYTES);
    let mut folders = VecDeque::from([root.to_owned()]);
    while let Some(folder) = folders.pop_front() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let (path, name) = (entry.path(), entry.file_name());
            if name == "node_modules" || name.as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push_back(path);
            } else if is_script(&path)
                && let Ok(metadata) = fs::metadata(&path)
                && let Some(left) = room
                    .checked_sub(metadata.len())
                    .filter(|_| metadata.is_file())
                && let Ok(bytes) = fs::read(&path)
            {
                room = left;
                let (source, _) = text_file::decode_as(&bytes, encoding_rs::UTF_8);
                scripts.insert(path.to_string_lossy().into_owned(), source);
            }
        }
    }
    scripts
}

fn is_script(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| ["js", "cjs", "mjs"].iter().any(|it| end == *it))
}
