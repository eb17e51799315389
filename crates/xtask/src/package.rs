//! `./x package`: the extension as a zip for the Chrome Web Store, and the station as an archive.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};

use crate::args::Args;
use crate::error::Result;
use crate::process::{self, Execute};
use crate::project::{self, Profile, VERSION};
use crate::{build, download, files, wasm};

/// What goes into the station's archive beside the program.
const WITH_STATION: &[&str] = &[
    "LICENSE",
    "crates/station/config.example.toml",
    "crates/station/service/bridge-station.service",
    "crates/station/service/bridge-station.plist",
];

const NOTICES: &str = "THIRD-PARTY-NOTICES.txt";

pub fn command(mut args: Args) -> Result {
    let out = args.path("--out")?;
    let out = out.unwrap_or_else(|| project::path("target/packages"));
    let build_first = !args.flag("--no-build");
    args.finish()?;
    if build_first {
        build::everything(Profile::Release)?;
    }
    files::create_folder(&out)?;

    let mut sums = String::new();
    for package in [archive_station(&out)?, zip_extension(&out)?] {
        sums += &download::checksum_line(&package)?;
        println!("{}", package.display());
    }
    files::write(&out.join("SHA256SUMS"), sums)
}

fn zip_extension(out: &Path) -> Result<PathBuf> {
    let zip = out.join(format!("greenhouse-bridge-{VERSION}.zip"));
    let notices = project::path("target").join(NOTICES);
    let wasm = ["--npm", wasm::TARGET];
    write_notices(&notices, &[&wasm, wasm::MODULES].concat())?;
    process::command("node")
        .args(["crates/xtask/js/store-zip.mjs", "dist"])
        .args([&zip, &project::path("LICENSE"), &notices])
        .run()?;
    Ok(zip)
}

fn archive_station(out: &Path) -> Result<PathBuf> {
    let name = format!("bridge-station-{VERSION}-{OS}-{ARCH}");
    let stage = project::path("target/package-stage");
    files::remove_folder(&stage)?;
    let extras = WITH_STATION.iter().map(project::path);
    for file in extras.chain([build::last_station()?]) {
        files::copy(&file, &stage.join(&name).join(files::name(&file)))?;
    }
    write_notices(
        &stage.join(&name).join(NOTICES),
        &["host-tuple", "bridge-station"],
    )?;
    let archive = out.join(format!("{name}.tar.gz"));
    process::command("tar")
        .current_dir(&stage)
        .arg("-czf")
        .arg(&archive)
        .arg(name)
        .run()?;
    Ok(archive)
}

/// The libraries' licences ask that their text goes with each copy.
fn write_notices(to: &Path, of: &[&str]) -> Result {
    let mut script = process::command("node");
    files::write(
        to,
        script.arg("crates/xtask/js/notices.mjs").args(of).read()?,
    )
}
