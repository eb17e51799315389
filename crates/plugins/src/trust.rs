//! Which projects' plugins may run.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::digest::digest;
use crate::private;

/// A folder with one file for each trusted project, so that two commands never race over a list.
/// A file is named for the digest of the project's real path, and holds that path.
#[derive(Debug, Clone)]
pub struct Trust {
    folder: PathBuf,
}

impl Trust {
    /// Records are kept under `data`, unless that is inside the project, where a cloned repository
    /// could supply them. Then they are kept under `elsewhere`.
    pub fn new(project: &Path, data: &Path, elsewhere: Option<PathBuf>) -> Self {
        let nearest_existing = data.ancestors().find_map(|it| fs::canonicalize(it).ok());
        let is_inside = fs::canonicalize(project)
            .is_ok_and(|project| nearest_existing.is_some_and(|data| data.starts_with(project)));
        let base = elsewhere.filter(|_| is_inside);
        Self {
            folder: base.as_deref().unwrap_or(data).join("trusted-projects"),
        }
    }

    pub fn covers(&self, project: &Path) -> bool {
        self.record(project).is_ok_and(|(file, _)| file.is_file())
    }

    pub fn grant(&self, project: &Path) -> io::Result<()> {
        let (file, project) = self.record(project)?;
        private::write(&file, format!("{}\n", project.display()).as_bytes())
    }

    pub fn revoke(&self, project: &Path) -> io::Result<()> {
        match fs::remove_file(self.record(project)?.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }

    fn record(&self, project: &Path) -> io::Result<(PathBuf, PathBuf)> {
        let project = fs::canonicalize(project)?;
        let name = digest([project.as_os_str().as_encoded_bytes()]);
        Ok((self.folder.join(name), project))
    }
}
