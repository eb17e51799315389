//! Running other programs, with the project's own tools first on the path.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::error::{Context, Result, fail};
use crate::{files, project};

pub fn step(what: impl std::fmt::Display) {
    eprintln!("==> {what}");
}

fn folders() -> Vec<PathBuf> {
    let installed = ["bindgen", "trunk", "rust", "node"];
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
    let suffixes: &[&str] = if cfg!(windows) {
        &[".exe", ".cmd"]
    } else {
        &[""]
    };
    folders().iter().find_map(|folder| {
        let named = |suffix| {
            let mut name = program.as_ref().to_owned();
            name.push(suffix);
            folder.join(name)
        };
        suffixes.iter().map(named).find(|path| path.is_file())
    })
}

/// A command that runs in the project's root.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let program = program.as_ref();
    let mut command = Command::new(which(program).unwrap_or_else(|| program.into()));
    command
        .current_dir(project::root())
        .env("PATH", search_path(None))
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

pub trait Run {
    /// Runs to the end with its output shown.
    fn run(&mut self) -> Result;
    /// Runs to the end and returns its standard output.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result {
        let name = program_name(self);
        let status = self.status().context(format_args!("cannot run {name}"))?;
        if status.success() {
            Ok(())
        } else {
            fail(format!("{name} failed ({status})"))
        }
    }

    fn read(&mut self) -> Result<String> {
        let name = program_name(self);
        let output = self.stdin(Stdio::null()).output();
        let output = output.context(format_args!("cannot run {name}"))?;
        if output.status.success() {
            Ok(String::from_utf8_lossy(&output.stdout).into_owned())
        } else {
            let said = String::from_utf8_lossy(&output.stderr);
            fail(format!("{name} failed: {}", said.trim()))
        }
    }
}

fn program_name(command: &Command) -> String {
    files::name(Path::new(command.get_program()))
}
