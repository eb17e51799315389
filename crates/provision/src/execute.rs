//! Running another program to its end.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::error::{Context, Result, fail};
use crate::running::Running;
use crate::{files, progress};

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
