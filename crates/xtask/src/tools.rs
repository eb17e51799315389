//! Installs the programs that a build needs, if they are missing.

use crate::error::{Context, Result};
use crate::process::{Run, command, step};
use crate::{files, project};

const TRUNK_VERSION: &str = "0.21.14";

fn version_of(program: &str) -> String {
    command(program).arg("--version").read().unwrap_or_default()
}

fn cargo_install(package: &str, version: &str, folder: &str, options: &[&str]) -> Result {
    step(format_args!("Installing {package} {version} (once)"));
    command("cargo")
        .args(["install", package, "--version", version, "--force"])
        .args(options)
        .arg("--root")
        .arg(project::tools().join(folder))
        .env_remove("CARGO_TARGET_DIR")
        .run()
}

pub fn trunk() -> Result {
    if version_of("trunk").starts_with("trunk 0.21.") {
        return Ok(());
    }
    cargo_install("trunk", TRUNK_VERSION, "trunk", &["--locked", "--debug"])
}

/// The program must be of exactly the library's version.
pub fn wasm_bindgen() -> Result {
    let lock = files::read(&project::path("Cargo.lock"))?;
    let version = locked_version(&lock, "wasm-bindgen").context("Cargo.lock lacks wasm-bindgen")?;
    if version_of("wasm-bindgen").split_whitespace().nth(1) == Some(version) {
        return Ok(());
    }
    let options = ["--bin", "wasm-bindgen", "--debug"];
    cargo_install("wasm-bindgen-cli", version, "bindgen", &options)
}

fn locked_version<'a>(lock: &'a str, package: &str) -> Option<&'a str> {
    let heading = format!("name = \"{package}\"");
    let mut lines = lock.lines().skip_while(|line| *line != heading);
    lines.nth(1)?.split('"').nth(1)
}

pub fn npm_packages() -> Result {
    let lock = files::read(&project::path("package-lock.json"))?;
    files::unless_fresh(&project::path("node_modules/.installed"), &lock, || {
        step("Installing npm packages");
        let options = ["--ignore-scripts", "--prefer-offline", "--no-audit"];
        command("npm").arg("ci").args(options).run()
    })
}
