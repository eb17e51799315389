//! Where things are in the checkout.

use std::env;
use std::path::{Path, PathBuf};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Chrome derives this from the manifest's `key`.
pub const EXTENSION_ID: &str = "lmmgnmhmnhkpjjdolnpaleeaphacmhcc";

pub fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.ancestors().nth(2).unwrap_or(xtask)
}

pub fn path(relative: impl AsRef<Path>) -> PathBuf {
    root().join(relative)
}

/// The folder that holds everything installed for the project.
pub fn tools() -> PathBuf {
    let chosen = env::var_os("BRIDGE_TOOLS").and_then(|it| std::path::absolute(it).ok());
    chosen.unwrap_or_else(|| path(".tools"))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    Dev,
    Release,
}

impl Profile {
    pub fn dev_if(dev: bool) -> Self {
        if dev { Self::Dev } else { Self::Release }
    }

    pub fn station(self) -> PathBuf {
        let folder = match self {
            Self::Dev => "debug",
            Self::Release => "release",
        };
        path(format!(
            "target/{folder}/bridge-station{}",
            env::consts::EXE_SUFFIX
        ))
    }
}
