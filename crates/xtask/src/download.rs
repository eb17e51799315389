//! HTTP and archives, through the system's curl and tar.

use std::io::IsTerminal;
use std::path::Path;

use serde_json::Value;

use crate::error::{Context, Result};
use crate::files;
use crate::process::{Execute, command, which};

pub fn text(url: &str) -> Result<String> {
    let options = ["--fail", "--silent", "--show-error", "--location"];
    command("curl")
        .args(options)
        .args(["--max-time", "30", url])
        .read()
}

/// A local server's JSON reply; `None` if there is no such server. A `body` makes it a POST.
pub fn probe(url: &str, body: Option<Value>) -> Option<Value> {
    probe_within(10, url, body)
}

pub fn probe_within(seconds: u32, url: &str, body: Option<Value>) -> Option<Value> {
    let mut curl = command("curl");
    curl.args([
        "--fail",
        "--silent",
        "--noproxy",
        "*",
        "--max-time",
        &seconds.to_string(),
        url,
    ]);
    if let Some(body) = body {
        curl.args(["--data", &body.to_string()]);
    }
    serde_json::from_str(&curl.read().ok()?).ok()
}

/// Downloads a file unless it is there. It appears only once it is whole.
pub fn file(url: &str, to: &Path) -> Result {
    if to.exists() {
        return Ok(());
    }
    let partial = to.with_added_extension("partial");
    let on_terminal = std::io::stderr().is_terminal();
    command("curl")
        .args(["--fail", "--location", "--create-dirs", "--retry", "3"])
        .args(["--connect-timeout", "20", "--speed-time", "300"])
        .args(on_terminal.then_some("--progress-bar"))
        .arg("--output")
        .arg(&partial)
        .arg(url)
        .run()
        .context(format_args!("cannot download {url}"))?;
    files::rename(&partial, to)
}

/// Unpacks an archive into `folder`, less the first `depth` parts of each path, and deletes it.
pub fn unpack(archive: &Path, folder: &Path, depth: u8) -> Result {
    files::create_folder(folder)?;
    let unpacked = command("tar")
        .arg("-xf")
        .arg(archive)
        .arg(format!("--strip-components={depth}"))
        .current_dir(folder)
        .run();
    if unpacked.is_err() {
        files::remove_folder(folder)?;
    }
    files::remove(archive)?;
    unpacked
}

/// The file's line in a `SHA256SUMS` list.
pub fn checksum_line(path: &Path) -> Result<String> {
    let mut summer = command(which("sha256sum").unwrap_or_else(|| "shasum".into()));
    if which("sha256sum").is_none() {
        summer.args(["-a", "256"]);
    }
    let folder = path.parent().context("a file has a folder")?;
    summer.current_dir(folder).arg(files::name(path)).read()
}
