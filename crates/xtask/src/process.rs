//! Running other programs, with the project's own tools first on the path.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::error::{Context, Result, fail};
use crate::running::Running;
use crate::{files, progress, project};

fn folders() -> Vec<PathBuf> {
    let installed = ["bindgen", "trunk", "node", "rust", "deny", "ollama"];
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

/// Node, able to run TypeScript, which before 22.18 it does only when asked.
pub fn node() -> Command {
    let mut node = command("node");
    node.arg("--experimental-strip-types")
        .arg("--disable-warning=ExperimentalWarning");
    node
}

pub trait Execute {
    /// Runs to the end with its output shown.
    fn run(&mut self) -> Result;
    /// Runs to the end and returns its standard output.
    fn read(&mut self) -> Result<String>;
    /// The same, with `input` as its standard input.
    fn read_after(&mut self, input: &str) -> Result<String>;
}

impl Execute for Command {
    fn run(&mut self) -> Result {
        if let Some(log) = progress::log() {
            log_to(self, &log)?;
        }
        Running::start(self)?.wait()
    }

    fn read(&mut self) -> Result<String> {
        self.read_after("")
    }

    fn read_after(&mut self, input: &str) -> Result<String> {
        let name = program_name(self);
        self.stdin(Stdio::piped());
        let child = self.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = child.context(format_args!("cannot run {name}"))?;
        if let Some(mut stdin) = child.stdin.take() {
            // If it has quit without reading, its status says why.
            let _ = stdin.write_all(input.as_bytes());
        }
        let output = child.wait_with_output().context(&name)?;
        if output.status.success() {
            Ok(String::from_utf8_lossy(&output.stdout).into_owned())
        } else {
            let said = String::from_utf8_lossy(&output.stderr);
            fail(format!("{name} failed: {}", said.trim()))
        }
    }
}

/// Adds all of the command's output to a file.
pub fn log_to(command: &mut Command, log: &Path) -> Result {
    command.stdout(files::append_to(log)?);
    command.stderr(files::append_to(log)?);
    Ok(())
}

pub fn program_name(command: &Command) -> String {
    files::name(Path::new(command.get_program()))
}

pub fn is_root() -> bool {
    command("id")
        .arg("-u")
        .read()
        .is_ok_and(|id| id.trim() == "0")
}
