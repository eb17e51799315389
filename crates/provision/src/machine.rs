//! What differs between `./x` and the station: where tools are kept, and how the network is reached.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::error::{Context, Result};
use crate::execute::Execute;
use crate::files;
use crate::progress::step;

pub trait Machine {
    /// The folder that programs and models are installed in.
    fn tools(&self) -> PathBuf;

    /// The file for the output of the program `name`.
    fn log(&self, name: &str) -> PathBuf;

    /// Where programs are looked for, in order.
    fn program_folders(&self) -> Vec<PathBuf>;

    /// The port for an Ollama that is started here, if it is free; 0 is any.
    fn ollama_port(&self) -> u16;

    /// A local server's JSON reply; `None` if there is no such server. A `body` makes it a POST.
    fn probe_within(&self, seconds: u32, url: &str, body: Option<Value>) -> Option<Value>;

    /// Writes what `url` gives to `file`, whose folder exists.
    fn transfer(&self, url: &str, file: &Path) -> Result;

    /// In hexadecimal.
    fn sha256(&self, file: &Path) -> Result<String>;
}

impl dyn Machine + '_ {
    pub fn probe(&self, url: &str, body: Option<Value>) -> Option<Value> {
        self.probe_within(10, url, body)
    }

    pub fn which(&self, program: impl AsRef<OsStr>) -> Option<PathBuf> {
        let suffixes: &[&str] = if cfg!(windows) {
            &[".exe", ".cmd"]
        } else {
            &[""]
        };
        self.program_folders().iter().find_map(|folder| {
            let named = |suffix| {
                let mut name = program.as_ref().to_owned();
                name.push(suffix);
                folder.join(name)
            };
            suffixes.iter().map(named).find(|path| path.is_file())
        })
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let program = program.as_ref();
        let mut command = Command::new(self.which(program).unwrap_or_else(|| program.into()));
        command.envs(env::join_paths(self.program_folders()).map(|path| ("PATH", path)));
        command
    }

    /// Downloads a file unless it is there. It appears only once it is whole.
    pub fn download(&self, url: &str, to: &Path) -> Result {
        if to.exists() {
            return Ok(());
        }
        to.parent().map(files::create_folder).transpose()?;
        let partial = to.with_added_extension("partial");
        let transferred = self.transfer(url, &partial);
        if transferred.is_err() {
            let _ = files::remove(&partial);
        }
        transferred.context(format_args!("cannot download {url}"))?;
        files::rename(&partial, to)
    }

    /// Makes `folder` of an archive, less the first `depth` parts of each path, and deletes the
    /// archive. The folder appears only once it is whole.
    pub fn unpack(&self, archive: &Path, folder: &Path, depth: u8) -> Result {
        let unpacked = files::replace_folder(folder, |stage| {
            let mut tar = self.command("tar");
            tar.args(["--no-same-owner", "-xf"]).arg(archive);
            tar.arg(format!("--strip-components={depth}"));
            tar.current_dir(stage).read().map(drop)
        });
        files::remove(archive)?;
        unpacked
    }

    pub fn conda(&self) -> Option<PathBuf> {
        let installers = ["micromamba", "mamba", "conda"];
        installers.into_iter().find_map(|name| self.which(name))
    }

    pub fn conda_install(&self, folder: &str, packages: &[&str]) -> Result {
        step(format_args!(
            "Installing {} from conda-forge",
            packages.join(", ")
        ));
        self.command(self.conda().context("no conda installer is on the PATH")?)
            .args(["create", "--yes", "--quiet", "--override-channels"])
            .args(["--channel", "conda-forge", "--prefix"])
            .arg(self.tools().join(folder))
            .args(packages)
            .run()
    }
}
