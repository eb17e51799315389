//! Splits the panel's wasm, so that it opens without waiting for what its first view does not run.
//!
//! Which functions those are is measured in a browser at each build, so no list of them can go
//! stale. Any split is correct: a call to the second part loads it (`sidepanel/ts/parts.ts`).

use std::path::Path;
use std::process::Command;

use super::{helpers, output, relink};
use crate::error::Result;
use crate::process::{Execute, command};
use crate::progress::step;
use crate::project::{self, Profile};
use crate::{chromium, files};

pub const FIRST: &str = "sidepanel_bg.wasm";
pub const REST: &str = "sidepanel_rest.wasm";
/// Keeps the names that wasm-split exports apart from wasm-bindgen's.
pub(super) const EXPORT_PREFIX: &str = "%";

/// Other releases of Binaryen link the two parts in other ways.
const VERSION: &str = "wasm-split version 121";
const SCRIPT: &str = "e2e/profile/first-view.ts";
/// With the script, this decides how the parts come out.
const OWN_SOURCE: &str = "crates/xtask/src/wasm";

/// Whether this machine has what splitting takes. No browser is installed for its sake.
pub fn is_possible() -> bool {
    let version = command("wasm-split").arg("--version").read();
    version.is_ok_and(|it| it.starts_with(VERSION)) && matches!(chromium::find(), Ok(Some(_)))
}

/// Splits the panel of the release build in `extension`. One that stays whole only opens later.
pub fn panel(extension: &Path) -> Result {
    if !is_possible() {
        eprintln!("note: the panel's wasm stays whole; splitting it needs Chromium and {VERSION}");
        return Ok(());
    }
    let whole = output("sidepanel", Profile::Release).join(FIRST);
    let parts = project::path("target/split");
    let mut inputs = files::children(&project::path(OWN_SOURCE));
    inputs.extend([project::path(SCRIPT), whole.clone()]);
    let inputs = files::fingerprint(&inputs);
    let split = || split(&whole, extension, &parts);
    if let Err(error) = files::unless_fresh(&parts.join("stamp"), &inputs, split) {
        crate::interrupt::check()?;
        eprintln!("note: the panel's wasm stays whole: {error}");
        return files::copy(&whole, &extension.join(FIRST));
    }
    [FIRST, REST]
        .iter()
        .try_for_each(|part| files::copy(&parts.join(part), &extension.join(part)))
}

fn split(whole: &Path, extension: &Path, parts: &Path) -> Result {
    step("Splitting the panel's wasm");
    files::remove_folder(parts)?;
    files::create_folder(parts)?;
    let profile = parts.join("first-view.profile");
    wasm_split(whole)
        .args(["--instrument", "--output"])
        .arg(extension.join(FIRST))
        .run()?;
    chromium::driver()?
        .arg(project::path(SCRIPT))
        .args([extension, &profile])
        .run()?;
    helpers::add_to(&profile, whole)?;
    wasm_split(whole)
        .args([
            "--no-placeholders",
            "--export-prefix",
            EXPORT_PREFIX,
            "--profile",
        ])
        .arg(profile)
        .arg("--primary-output")
        .arg(parts.join(FIRST))
        .arg("--secondary-output")
        .arg(parts.join(REST))
        .run()?;
    relink::parts(&parts.join(FIRST), &parts.join(REST))
}

fn wasm_split(module: &Path) -> Command {
    let mut wasm_split = command("wasm-split");
    wasm_split
        .arg(module)
        .args(["--enable-bulk-memory", "--enable-nontrapping-float-to-int"]);
    wasm_split
}
