//! The checkout as a place to install into. It reaches the network through the system's curl.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use provision::Machine;
use serde_json::Value;

use crate::error::{Context, Result};
use crate::process::{self, Execute, command, which};
use crate::{files, progress, project};

pub const CHECKOUT: &dyn Machine = &Checkout;

struct Checkout;

impl Machine for Checkout {
    fn tools(&self) -> PathBuf {
        project::tools()
    }

    fn log(&self, name: &str) -> PathBuf {
        progress::log_path(name)
    }

    fn program_folders(&self) -> Vec<PathBuf> {
        process::folders()
    }

    fn ollama_port(&self) -> u16 {
        0
    }

    fn probe_within(&self, seconds: u32, url: &str, body: Option<Value>) -> Option<Value> {
        let mut curl = command("curl");
        curl.args(["--fail", "--silent", "--noproxy", "*"]);
        curl.args(["--max-time", &seconds.to_string(), url]);
        if let Some(body) = body {
            curl.args(["--data", &body.to_string()]);
        }
        serde_json::from_str(&curl.read().ok()?).ok()
    }

    fn transfer(&self, url: &str, file: &Path) -> Result {
        let on_terminal = std::io::stderr().is_terminal();
        command("curl")
            .args(["--fail", "--location", "--retry", "3"])
            .args(["--connect-timeout", "20", "--speed-time", "300"])
            .args(on_terminal.then_some("--progress-bar"))
            .arg("--output")
            .arg(file)
            .arg(url)
            .run()
    }

    fn sha256(&self, file: &Path) -> Result<String> {
        let mut summer = command(which("sha256sum").unwrap_or_else(|| "shasum".into()));
        if which("sha256sum").is_none() {
            summer.args(["-a", "256"]);
        }
        let folder = file.parent().context("a file has a folder")?;
        let line = summer.current_dir(folder).arg(files::name(file)).read()?;
        Ok(line.split(' ').next().unwrap_or_default().to_owned())
    }
}
