//! The wasm crates: one cargo call compiles them all, then Trunk finishes each that changed.

mod calls;
mod helpers;
mod relink;
pub mod split;
mod stubs;

use std::env;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use crate::error::{Context, Result};
use crate::files;
use crate::process::{self, Execute, command};
use crate::progress::step;
use crate::project::{self, Profile};

pub const TARGET: &str = "wasm32-unknown-unknown";

/// Each becomes `dist/NAME.js` and `dist/NAME_bg.wasm`, and `dist/NAME.html` as well if there is
/// an `index-NAME.html`. The name is that of the crate and of its folder.
pub const MODULES: &[&str] = &["sidepanel", "options", "background", "link", "charset"];

const REAL_CARGO: &str = "XTASK_REAL_CARGO";

fn cargo_profile(profile: Profile) -> &'static str {
    match profile {
        Profile::Dev => "dev",
        Profile::Release => "wasm",
    }
}

fn packages() -> impl Iterator<Item = &'static str> {
    MODULES.iter().flat_map(|name| ["--package", name])
}

pub fn cargo(subcommand: &str, profile: Profile) -> Command {
    let mut cargo = command("cargo");
    cargo
        .args([subcommand, "--target", TARGET])
        .args(["--profile", cargo_profile(profile)])
        .args(packages());
    cargo
}

/// Where Trunk leaves a module's files.
pub fn output(name: &str, profile: Profile) -> PathBuf {
    project::path(format!("target/trunk/{}/{name}", cargo_profile(profile)))
}

/// Runs Trunk on every compiled module that differs from the last time.
pub fn finish(profile: Profile) -> Result {
    MODULES.iter().try_for_each(|name| trunk(name, profile))
}

fn trunk(name: &str, profile: Profile) -> Result {
    let folder = match profile {
        Profile::Dev => "debug",
        Profile::Release => "wasm",
    };
    let compiled = project::path(format!("target/{TARGET}/{folder}/{name}.wasm"));
    let page = project::path(format!("index-{name}.html"));
    let inputs = files::fingerprint(&[compiled, page.clone(), project::path("Trunk.toml")]);
    let output = output(name, profile);
    files::unless_fresh(&output.with_extension("stamp"), &inputs, || {
        step(format_args!("Trunk: {name}"));
        let is_page = page.exists();
        let index = if is_page { page } else { bare_index(name)? };
        let html = format!("{name}.html");
        files::create_folder(&output)?;
        // Trunk would give this module the snippets left there by others, and those copies would
        // go stale.
        files::remove_folder(&project::path("target/wasm-bindgen"))?;
        let mut trunk = command("trunk");
        trunk
            .args(["build", "--skip-version-check", "--log", "warn"])
            .args(["--html-output", &html])
            .args(["--cargo-profile", cargo_profile(profile)])
            .args((profile == Profile::Release).then_some("--release"))
            .arg("--dist")
            .args([&output, &index])
            // Trunk reads this as its own flag and refuses the usual value, 1.
            .env_remove("NO_COLOR");
        route_cargo_through_xtask(&mut trunk)?;
        trunk.run()?;
        if !is_page {
            files::remove(&output.join(html))?;
        }
        Ok(())
    })
}

/// Trunk starts from an HTML file, so a module that is not a page is lent one.
fn bare_index(name: &str) -> Result<PathBuf> {
    let index = project::path(format!("target/trunk/{name}.html"));
    let html = format!(
        r#"<html><head><link data-trunk rel="rust" href="../../crates/{name}/Cargo.toml"
data-wasm-opt="s" data-wasm-opt-params="--enable-bulk-memory --enable-nontrapping-float-to-int"
/></head><body></body></html>"#
    );
    files::write(&index, html)?;
    Ok(index)
}

/// Trunk asks cargo for one crate at a time, and cargo chooses features per call, so each crate
/// would compile its own copy of the shared dependencies. Trunk has no setting for this; instead
/// it finds xtask under cargo's name, which widens the call to all the modules.
fn route_cargo_through_xtask(trunk: &mut Command) -> Result {
    let folder = project::path("target/trunk/bin");
    let xtask = env::current_exe().context("cannot find xtask's own program")?;
    let stand_in = folder.join(format!("cargo{}", env::consts::EXE_SUFFIX));
    let inputs = files::fingerprint(std::slice::from_ref(&xtask));
    files::unless_fresh(&folder.join("stamp"), &inputs, || {
        files::copy(&xtask, &stand_in)
    })?;
    let cargo = process::which("cargo").context("cargo is not on the PATH")?;
    trunk
        .env("PATH", process::search_path(Some(folder)))
        .env("CARGO", stand_in)
        .env(REAL_CARGO, cargo);
    Ok(())
}

/// Does cargo's job if this process was started by Trunk in cargo's place.
pub fn stand_in_for_cargo() -> Option<ExitCode> {
    let mut cargo = Command::new(env::var_os(REAL_CARGO)?);
    cargo.env_remove(REAL_CARGO).env_remove("CARGO");
    cargo.args(env::args_os().skip(1));
    match env::args().nth(1).as_deref() {
        Some("build") => cargo.arg("--quiet").args(packages()),
        // Without the filter, cargo downloads the crates of every other platform.
        Some("metadata") => cargo.args(["--filter-platform", TARGET]),
        _ => &mut cargo,
    };
    let succeeded = cargo.status().is_ok_and(|status| status.success());
    Some(ExitCode::from(u8::from(!succeeded)))
}
