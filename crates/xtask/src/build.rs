//! `./x build`: the extension and the station.

use std::path::PathBuf;

use crate::args::Args;
use crate::error::{Context, Result, fail};
use crate::process::{self, Execute};
use crate::progress::{Jobs, step};
use crate::project::{self, Profile};
use crate::{dist, files, tools, wasm};

/// Names the station that was built last, which the browser tests use.
const STATION_RECORD: &str = "target/station-path";

pub fn command(mut args: Args) -> Result {
    let profile = Profile::dev_if(args.flag("--dev"));
    let with_station = !args.flag("--no-station");
    let with_extension = !args.flag("--no-extension");
    args.finish()?;
    match (with_extension, with_station) {
        (true, true) => everything(profile),
        (true, false) => extension(profile),
        (false, true) => station(profile),
        (false, false) => fail("`--no-station` and `--no-extension` leave nothing to build"),
    }
}

pub fn everything(profile: Profile) -> Result {
    // Dev builds share one cargo lock, and their diagnostics are wanted as they come.
    if profile == Profile::Dev {
        return extension(profile).and_then(|()| station(profile));
    }
    step("Building the extension and the station; the first time takes some minutes");
    let jobs = Jobs::default();
    jobs.side_by_side(&[
        &|| jobs.run("build tools", tools::for_extension),
        &|| jobs.run("wasm", || compile_wasm(profile)),
        &|| jobs.run("station", || station(profile)),
    ]);
    jobs.outcome()?;
    finish_extension(profile)
}

fn extension(profile: Profile) -> Result {
    tools::for_extension()?;
    compile_wasm(profile)?;
    finish_extension(profile)
}

pub fn compile_wasm(profile: Profile) -> Result {
    step("Compiling the extension");
    wasm::cargo("build", profile).run()
}

pub fn finish_extension(profile: Profile) -> Result {
    wasm::finish(profile)?;
    dist::assemble(profile)
}

fn station(profile: Profile) -> Result {
    step("Compiling the station");
    process::command("cargo")
        .args(["build", "--package", "bridge-station"])
        .args((profile == Profile::Release).then_some("--release"))
        .run()?;
    record_station(profile)
}

pub fn record_station(profile: Profile) -> Result {
    let program = profile.station().display().to_string();
    files::write(&project::path(STATION_RECORD), program)
}

pub fn last_station() -> Result<PathBuf> {
    let record = files::read(&project::path(STATION_RECORD)).ok();
    record
        .map(PathBuf::from)
        .context("nothing is built yet; run `./x build`")
}

/// The profile of the present build.
pub fn last_profile() -> Result<Profile> {
    let station = last_station()?;
    if !station.exists() || !project::path("dist/manifest.json").exists() {
        return fail("nothing is built yet; run `./x build`");
    }
    Ok(Profile::dev_if(station != Profile::Release.station()))
}
