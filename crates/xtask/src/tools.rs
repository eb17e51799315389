//! Installs the programs that builds and checks need, if they are missing.

use provision::node::MAJOR as NODE_MAJOR;

use crate::checkout::CHECKOUT;
use crate::error::{Context, Result};
use crate::process::{Execute, command, is_root, which};
use crate::progress::step;
use crate::{files, project};

const TRUNK_VERSION: &str = "0.21.14";
/// The first with the module hooks that the plugin host needs.
const NODE_MINOR: u32 = 15;

fn version_of(program: &str) -> String {
    command(program).arg("--version").read().unwrap_or_default()
}

/// Says whether Debian's package was installed, which is tried only where that needs no password.
pub fn apt_install(package: &str) -> bool {
    let apt = |args: &[&str]| {
        let mut apt = command("apt-get");
        apt.args(args)
            .env("DEBIAN_FRONTEND", "noninteractive")
            .run()
            .is_ok()
    };
    which("apt-get").is_some()
        && is_root()
        && apt(&["update", "--quiet"])
        && apt(&[
            "install",
            "--yes",
            "--quiet",
            "--no-install-recommends",
            package,
        ])
}

/// Unoptimised, which installs several times sooner; `options` can make exceptions.
fn cargo_install(package: &str, version: &str, folder: &str, options: &[&str]) -> Result {
    step(format_args!("Installing {package} {version}"));
    command("cargo")
        .args(["install", package, "--version", version, "--force"])
        .args(["--debug", "--config", "profile.dev.debug=false"])
        .args(options)
        .arg("--root")
        .arg(project::tools().join(folder))
        .env_remove("CARGO_TARGET_DIR")
        .run()
}

/// Where conda-forge does not bring wasm-opt along, Trunk downloads it on first use.
pub fn trunk() -> Result {
    if version_of("trunk").starts_with("trunk 0.21.") {
        Ok(())
    } else if CHECKOUT.conda().is_some() {
        CHECKOUT.conda_install(
            "trunk",
            &[&format!("trunk={TRUNK_VERSION}"), "binaryen=121"],
        )
    } else {
        cargo_install("trunk", TRUNK_VERSION, "trunk", &["--locked"])
    }
}

/// The program must be of exactly the library's version.
pub fn wasm_bindgen() -> Result {
    let lock = files::read(&project::path("Cargo.lock"))?;
    let version = locked_version(&lock, "wasm-bindgen").context("Cargo.lock lacks wasm-bindgen")?;
    if version_of("wasm-bindgen").split_whitespace().nth(1) == Some(version) {
        return Ok(());
    }
    let options = [
        "--bin=wasm-bindgen",
        // The default is a TLS library for its test runner, which takes minutes to compile.
        "--no-default-features",
        // Most of its running time is spent in walrus.
        "--config=profile.dev.package.walrus.opt-level=1",
    ];
    cargo_install("wasm-bindgen-cli", version, "bindgen", &options)
}

fn locked_version<'a>(lock: &'a str, package: &str) -> Option<&'a str> {
    let heading = format!("name = \"{package}\"");
    let mut lines = lock.lines().skip_while(|line| *line != heading);
    lines.nth(1)?.split('"').nth(1)
}

/// Says whether a checker can be had. None is compiled: that takes longer than the project.
pub fn checker(program: &str, folder: &str) -> Result<bool> {
    if which(program).is_none() && CHECKOUT.conda().is_some() {
        CHECKOUT.conda_install(folder, &[program])?;
    }
    Ok(which(program).is_some())
}

fn node() -> Result {
    let version = version_of("node");
    let parts = version.trim_start_matches('v').split('.');
    let numbers = parts.map_while(|it| it.parse::<u32>().ok());
    if numbers.ge([NODE_MAJOR, NODE_MINOR]) && which("npm").is_some() {
        Ok(())
    } else if CHECKOUT.conda().is_some() {
        CHECKOUT.conda_install("node", &[&format!("nodejs={NODE_MAJOR}")])
    } else {
        provision::node::fetch(CHECKOUT, &project::tools().join("node"))
    }
}

pub fn npm_packages() -> Result {
    node()?;
    let lock = files::read(&project::path("package-lock.json"))?;
    files::unless_fresh(&project::path("node_modules/.installed"), &lock, || {
        step("Installing npm packages");
        let options = ["--ignore-scripts", "--prefer-offline", "--no-audit"];
        command("npm").arg("ci").args(options).run()
    })
}

/// All that finishing the extension needs beyond Rust.
pub fn for_extension() -> Result {
    npm_packages()?;
    trunk()?;
    wasm_bindgen()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_locked_version_is_found_by_the_whole_name() {
        let lock =
            "name = \"a-b\"\r\nversion = \"1.0.0\"\r\n\r\nname = \"a\"\r\nversion = \"0.2.1\"";
        assert_eq!(locked_version(lock, "a"), Some("0.2.1"));
        assert_eq!(locked_version(lock, "b"), None);
    }
}
