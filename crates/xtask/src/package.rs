//! `./x package`: an archive of the station with the extension inside it, and the extension alone
//! as a zip for the Chrome Web Store.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};

use provision::payload;

use crate::args::Args;
use crate::checkout::CHECKOUT;
use crate::error::Result;
use crate::process::{self, Execute};
use crate::project::{self, Profile, VERSION};
use crate::{build, files, tools, wasm};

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
    build::last_profile()?;
    tools::npm_packages()?;
    files::create_folder(&out)?;

    let notices = project::path("target").join(NOTICES);
    write_notices(
        &notices,
        &[&["--npm", wasm::TARGET], wasm::MODULES].concat(),
    )?;
    let with_extension = [project::path("LICENSE"), notices];
    let mut sums = String::new();
    for package in [
        archive_station(&out, &with_extension)?,
        zip_extension(&out, &with_extension)?,
    ] {
        sums += &format!(
            "{}  {}\n",
            CHECKOUT.sha256(&package)?,
            files::name(&package)
        );
        println!("{}", package.display());
    }
    files::write(&out.join("SHA256SUMS"), sums)
}

fn zip_extension(out: &Path, further: &[PathBuf]) -> Result<PathBuf> {
    let zip = out.join(format!("greenhouse-bridge-{VERSION}.zip"));
    process::command("node")
        .args(["crates/xtask/js/store-zip.mjs", "dist"])
        .arg(&zip)
        .args(further)
        .run()?;
    Ok(zip)
}

fn archive_station(out: &Path, with_extension: &[PathBuf]) -> Result<PathBuf> {
    let name = format!("bridge-station-{VERSION}-{OS}-{ARCH}");
    let stage = project::path("target/package-stage");
    files::remove_folder(&stage)?;
    let (folder, station) = (stage.join(&name), build::last_station()?);
    for file in WITH_STATION
        .iter()
        .map(project::path)
        .chain([station.clone()])
    {
        files::copy(&file, &folder.join(files::name(&file)))?;
    }
    let mut extension = payload::of_folder(&project::path("dist"))?;
    for file in with_extension {
        extension.push((files::name(file), files::read(file)?.into()));
    }
    payload::append(&folder.join(files::name(&station)), &extension)?;
    write_notices(&folder.join(NOTICES), &["host-tuple", "bridge-station"])?;

    // By a bare name, since GNU tar takes the drive in a Windows path for a host.
    let archive = format!("{name}.tar.gz");
    let mut tar = process::command("tar");
    tar.current_dir(&stage)
        .args(["-czf", &archive, &name])
        .run()?;
    files::copy(&stage.join(&archive), &out.join(&archive))?;
    files::remove_folder(&stage)?;
    Ok(out.join(archive))
}

/// The libraries' licences ask that their text goes with each copy.
fn write_notices(to: &Path, of: &[&str]) -> Result {
    let mut script = process::command("node");
    files::write(
        to,
        script.arg("crates/xtask/js/notices.mjs").args(of).read()?,
    )
}
