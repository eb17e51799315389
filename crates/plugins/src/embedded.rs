//! The host's scripts and the bundled plugins, which the binary carries.

use std::fs;
use std::path::{Path, PathBuf};

use crate::digest::digest;
use crate::{HostError, private};

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The embedded files, on disk where Node can read them.
#[derive(Debug, Clone)]
pub struct Runtime {
    folder: PathBuf,
}

impl Runtime {
    /// Each build's files have a folder of their own, since two versions may share `parent`.
    pub fn unpack(parent: &Path) -> Result<Self, HostError> {
        let parts = FILES
            .iter()
            .flat_map(|(name, content)| [name.as_bytes(), *content]);
        let folder = parent.join(digest(parts));
        let unpack = || {
            for (name, content) in FILES {
                let file = folder.join(name);
                if !fs::read(&file).is_ok_and(|present| present == *content) {
                    private::write(&file, content)?;
                }
            }
            fs::canonicalize(&folder)
        };
        match unpack() {
            Ok(folder) => Ok(Self { folder }),
            Err(cause) => Err(HostError::Unpack {
                folder,
                cause: cause.to_string(),
            }),
        }
    }

    pub fn host_script(&self) -> PathBuf {
        self.folder.join("host").join("main.cjs")
    }

    /// From the embedded list, so that a folder put beside them is not taken for one of them.
    pub fn bundled_plugins(&self) -> impl Iterator<Item = PathBuf> {
        FILES
            .iter()
            .filter_map(|(name, _)| name.strip_suffix("/manifest.json"))
            .map(|plugin| self.folder.join(plugin))
    }
}
