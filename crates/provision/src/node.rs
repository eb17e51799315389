//! Fetching Node from its makers.

use std::env::{self, consts};
use std::path::Path;

use crate::error::{Context, Result, fail};
use crate::progress::step;
use crate::{Machine, files};

pub const MAJOR: u32 = 22;

/// Makes `folder` of the newest Node 22, from nodejs.org or `NODEJS_ORG_MIRROR`.
pub fn fetch(machine: &dyn Machine, folder: &Path) -> Result {
    let ending = match (consts::OS, consts::ARCH) {
        ("linux", "x86_64") => "-linux-x64.tar.gz",
        ("linux", "aarch64") => "-linux-arm64.tar.gz",
        ("macos", "x86_64") => "-darwin-x64.tar.gz",
        ("macos", "aarch64") => "-darwin-arm64.tar.gz",
        ("windows", "x86_64") => "-win-x64.zip",
        ("windows", "aarch64") => "-win-arm64.zip",
        _ => return fail(format!("install Node {MAJOR} or later, then try again")),
    };
    step(format_args!("Installing Node {MAJOR}"));
    let mirror = env::var("NODEJS_ORG_MIRROR")
        .ok()
        .filter(|it| !it.is_empty());
    let site = mirror.as_deref().unwrap_or("https://nodejs.org/dist");
    let release = format!("{}/latest-v{MAJOR}.x", site.trim_end_matches('/'));

    let downloads = folder.with_added_extension("download");
    files::remove_folder(&downloads)?;
    let fetch = || {
        let sums = downloads.join("SHASUMS256.txt");
        machine.download(&format!("{release}/SHASUMS256.txt"), &sums)?;
        let sums = files::read(&sums)?;
        let (sum, name) =
            listed(&sums, ending).context(format_args!("{release} has no *{ending}"))?;
        let archive = downloads.join(name);
        machine.download(&format!("{release}/{name}"), &archive)?;
        if !machine.sha256(&archive)?.eq_ignore_ascii_case(sum) {
            return fail(format!(
                "{name} does not match its published checksum, so it was not installed"
            ));
        }
        machine.unpack(&archive, folder, 1)
    };
    fetch().and(files::remove_folder(&downloads))
}

/// The checksum and the name of the file that ends so.
fn listed<'a>(sums: &'a str, ending: &str) -> Option<(&'a str, &'a str)> {
    let lines = sums.lines().filter_map(|line| line.split_once(' '));
    lines
        .map(|(sum, name)| (sum, name.trim()))
        .find(|(_, name)| name.ends_with(ending) && !name.contains(['/', '\\', ':']))
}
