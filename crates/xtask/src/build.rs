//! `./x build`: the extension and the station.

use crate::args::Args;
use crate::error::Result;
use crate::process::{self, Run, step};
use crate::project::{self, Profile};
use crate::{dist, files, tools, wasm};

pub fn command(mut args: Args) -> Result {
    let profile = Profile::dev_if(args.flag("--dev"));
    let with_station = !args.flag("--no-station");
    args.finish()?;
    extension(profile)?;
    if with_station {
        station(profile)?;
    }
    Ok(())
}

pub fn extension(profile: Profile) -> Result {
    tools::npm_packages()?;
    step("Building the extension");
    wasm::cargo("build", profile).run()?;
    tools::trunk()?;
    tools::wasm_bindgen()?;
    wasm::finish(profile)?;
    dist::assemble(profile)
}

pub fn station(profile: Profile) -> Result {
    step("Building the station");
    process::command("cargo")
        .args(["build", "--package", "bridge-station"])
        .args((profile == Profile::Release).then_some("--release"))
        .run()?;
    // Browser tests use whichever station was built last.
    let binary = profile.station();
    files::write(
        &project::path("target/station-path"),
        binary.to_string_lossy().as_bytes(),
    )
}
