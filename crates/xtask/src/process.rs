//! Running other programs, with the project's own tools first on the path.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;

pub use provision::execute::{Execute, log_to};

use crate::checkout::CHECKOUT;
use crate::project;

pub fn folders() -> Vec<PathBuf> {
    let installed = [
        "bindgen",
        "trunk",
        "node",
        "rust",
        "deny",
        "actionlint",
        "ollama",
    ];
    let installed = installed.map(|tool| project::tools().join(tool).join("bin"));
    let inherited = env::var_os("PATH").unwrap_or_default();
    installed
        .into_iter()
        .chain([project::path("node_modules/.bin")])
        .chain(env::split_paths(&inherited))
        .collect()
}

/// The `PATH` that programs are given, with `first` ahead of it.
pub fn search_path(first: Option<PathBuf>) -> OsString {
    env::join_paths(first.into_iter().chain(folders())).unwrap_or_default()
}

pub fn which(program: impl AsRef<OsStr>) -> Option<PathBuf> {
    CHECKOUT.which(program)
}

/// A command that runs in the project's root.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = CHECKOUT.command(program);
    command
        .current_dir(project::root())
        .env("CARGO_TARGET_DIR", project::path("target"));
    // `cargo xtask` sets these, and build scripts that watch them would run again.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}

/// Node, able to run TypeScript, which before 22.18 it does only when asked.
pub fn node() -> Command {
    let mut node = command("node");
    node.arg("--experimental-strip-types")
        .arg("--disable-warning=ExperimentalWarning");
    node
}

pub fn is_root() -> bool {
    command("id")
        .arg("-u")
        .read()
        .is_ok_and(|id| id.trim() == "0")
}
