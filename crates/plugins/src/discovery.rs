//! Which folders hold plugins.

use std::path::{Path, PathBuf};
use std::{fs, io};

use protocol::PluginSource;

use crate::embedded::Runtime;
use crate::{Config, Fault};

/// Ordered by priority: by source, then by folder name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub source: PluginSource,
    pub folder_name: String,
    /// With every link resolved.
    pub folder: PathBuf,
}

#[derive(Default)]
pub struct Discovery {
    pub locations: Vec<Location>,
    pub problems: Vec<String>,
}

impl Config {
    /// Whether the project has any, trusted or not.
    pub fn has_dev_plugins(&self) -> bool {
        let mut found = Discovery::default();
        found.search(PluginSource::Dev, &self.dev_folder());
        !found.locations.is_empty()
    }
}

impl Discovery {
    pub fn run(config: &Config, runtime: Option<&Runtime>) -> Self {
        let mut found = Self::default();
        found.search(PluginSource::Dev, &config.dev_folder());
        if !found.locations.is_empty() && !config.trust.covers(&config.project) {
            found.locations.clear();
            found.problems.push(format!(
                "The plugins in {} are not loaded, because that folder is not trusted. If you trust their code, run `bridge-station plugin trust` in the project, with the station's `--data` if it was given one.",
                config.dev_folder().display()
            ));
        }
        if let Some(folder) = config.user_folder() {
            found.search(PluginSource::User, &folder);
        }
        for folder in runtime.into_iter().flat_map(Runtime::bundled_plugins) {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            found.locations.push(Location {
                source: PluginSource::Bundled,
                folder_name: name.into_owned(),
                folder,
            });
        }
        found
    }

    fn search(&mut self, source: PluginSource, root: &Path) {
        let listed = fs::canonicalize(root).and_then(fs::read_dir);
        let entries = match listed {
            Ok(entries) => entries,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return,
            Err(error) => return self.problems.push(Fault::new(root, error).to_string()),
        };
        for entry in entries.flatten() {
            let folder_name = entry.file_name().to_string_lossy().into_owned();
            if folder_name.starts_with('.') || matches!(&*folder_name, "node_modules" | "__MACOSX")
            {
                continue;
            }
            let folder = match entry.file_type() {
                Ok(kind) if kind.is_dir() => Some(entry.path()),
                _ => fs::canonicalize(entry.path()).ok().filter(|it| it.is_dir()),
            };
            self.locations.extend(folder.map(|folder| Location {
                source,
                folder_name,
                folder,
            }));
        }
    }
}
