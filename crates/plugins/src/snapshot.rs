//! Telling whether a plugin's files have changed, for about one `stat` a file.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// A larger file is judged by its metadata alone.
const READ_BYTES: u64 = 1024 * 1024;
/// The coarsest clock that file systems have. A second write within it may leave no trace.
const CLOCK_TICK: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
struct File {
    /// Its metadata, or `None` if it was written too lately for that to be relied on.
    stamp: Option<u64>,
    content: u64,
}

#[derive(Default)]
pub struct Snapshot {
    files: BTreeMap<PathBuf, File>,
    /// What the plugin depends on that is not walked, with the stamp that it had: the modules that
    /// Node read from `node_modules` or from outside the folder.
    dependencies: Vec<(PathBuf, Option<u64>)>,
}

impl Snapshot {
    pub fn take(folder: &Path) -> Self {
        let mut snapshot = Self::default();
        snapshot.files = snapshot.walk(folder);
        snapshot
    }

    /// Saving a file with the same content is not a change.
    pub fn is_current(&mut self, folder: &Path) -> bool {
        let files = self.walk(folder);
        let is_same = contents(&files).eq(contents(&self.files))
            && (self.dependencies.iter()).all(|(path, then)| stamp_of(path) == *then);
        if is_same {
            self.files = files;
        }
        is_same
    }

    /// Accepts what the plugin wrote into its own folder as it loaded, which would otherwise
    /// reload it for ever. An edit to one of its `sources` meanwhile still counts.
    pub fn accept_writes(&mut self, folder: &Path, sources: &[PathBuf], modules: &[PathBuf]) {
        let read: HashSet<&Path> = sources.iter().chain(modules).map(|it| &**it).collect();
        let was_read = |path: &Path| path.ancestors().any(|path| read.contains(path));
        let mut written = self.walk(folder);
        written.retain(|path, _| !was_read(path));
        self.files.retain(|path, _| was_read(path));
        self.files.append(&mut written);
    }

    /// Also watches the `modules` that are not among the walked files, and what npm installs.
    pub fn depend_on(&mut self, folder: &Path, modules: &[PathBuf]) {
        let packages = folder.join("node_modules");
        let installs = [packages.join(".package-lock.json"), packages];
        let outside = modules.iter().filter(|it| !self.files.contains_key(*it));
        self.dependencies = outside
            .chain(&installs)
            .map(|path| (path.clone(), stamp_of(path)))
            .collect();
    }

    fn walk(&self, root: &Path) -> BTreeMap<PathBuf, File> {
        let (mut files, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let path = entry.path();
                if is_ignored(&entry.file_name().to_string_lossy()) {
                    continue;
                }
                // A link to a folder is not followed; modules read through it are dependencies.
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(path);
                } else if let Some(file) = self.inspect(&path) {
                    files.insert(path, file);
                }
            }
        }
        files
    }

    fn inspect(&self, path: &Path) -> Option<File> {
        let metadata = fs::metadata(path).ok().filter(Metadata::is_file)?;
        let stamp = stamp(&metadata);
        if let Some(known) = self.files.get(path).filter(|it| it.stamp == Some(stamp)) {
            return Some(*known);
        }
        let age = |time: SystemTime| time.elapsed().ok();
        let is_fresh = (metadata.modified().ok().and_then(age)).is_some_and(|age| age < CLOCK_TICK);
        let bytes = (metadata.len() <= READ_BYTES).then(|| fs::read(path).ok());
        Some(File {
            stamp: (!is_fresh).then_some(stamp),
            content: bytes.flatten().map_or(stamp, hash),
        })
    }
}

fn contents(files: &BTreeMap<PathBuf, File>) -> impl Iterator<Item = (&PathBuf, u64)> {
    files.iter().map(|(path, file)| (path, file.content))
}

/// Packages, and what editors, version control and logging leave behind.
fn is_ignored(name: &str) -> bool {
    matches!(name, "node_modules" | ".git" | ".DS_Store")
        || [".log", ".swp", "~"].iter().any(|end| name.ends_with(end))
}

fn stamp_of(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().as_ref().map(stamp)
}

fn stamp(metadata: &Metadata) -> u64 {
    // These also reveal an edit that kept the size and put the modification time back.
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let identity = metadata.created().ok();
    hash((metadata.len(), metadata.modified().ok(), identity))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
