//! Installs the programs that builds and checks need, if they are missing.

use std::env::{self, consts};
use std::path::PathBuf;

use crate::error::{Context, Result, fail};
use crate::process::{Execute, command, which};
use crate::progress::step;
use crate::{download, files, project};

const TRUNK_VERSION: &str = "0.21.14";
const NODE_MAJOR: u32 = 22;
/// The first with the module hooks that the plugin host needs.
const NODE_MINOR: u32 = 15;

fn version_of(program: &str) -> String {
    command(program).arg("--version").read().unwrap_or_default()
}

pub fn conda() -> Option<PathBuf> {
    ["micromamba", "mamba", "conda"].into_iter().find_map(which)
}

pub fn conda_install(folder: &str, packages: &[&str]) -> Result {
    step(format_args!(
        "Installing {} from conda-forge",
        packages.join(", ")
    ));
    command(conda().context("no conda installer is on the PATH")?)
        .args(["create", "--yes", "--quiet", "--override-channels"])
        .args(["--channel", "conda-forge", "--prefix"])
        .arg(project::tools().join(folder))
        .args(packages)
        .run()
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
    } else if conda().is_some() {
        conda_install(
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

/// Says whether cargo-deny can be had. It is never compiled: that takes longer than the project.
pub fn cargo_deny() -> Result<bool> {
    if which("cargo-deny").is_none() && conda().is_some() {
        conda_install("deny", &["cargo-deny"])?;
    }
    Ok(which("cargo-deny").is_some())
}

fn node() -> Result {
    let version = version_of("node");
    let parts = version.trim_start_matches('v').split('.');
    let numbers = parts.map_while(|it| it.parse::<u32>().ok());
    if numbers.ge([NODE_MAJOR, NODE_MINOR]) && which("npm").is_some() {
        Ok(())
    } else if conda().is_some() {
        conda_install("node", &[&format!("nodejs={NODE_MAJOR}")])
    } else {
        download_node()
    }
}

fn download_node() -> Result {
    let platform = match (consts::OS, consts::ARCH) {
        ("linux", "x86_64") => "linux-x64",
        ("linux", "aarch64") => "linux-arm64",
        ("macos", "x86_64") => "darwin-x64",
        ("macos", "aarch64") => "darwin-arm64",
        _ => {
            return fail(format!(
                "install Node {NODE_MAJOR} or later, then try again"
            ));
        }
    };
    step(format_args!("Installing Node {NODE_MAJOR}"));
    let site = env::var("NODEJS_ORG_MIRROR").unwrap_or_else(|_| "https://nodejs.org/dist".into());
    let release = format!("{}/latest-v{NODE_MAJOR}.x", site.trim_end_matches('/'));
    let sums = download::text(&format!("{release}/SHASUMS256.txt"))?;
    let suffix = format!("-{platform}.tar.gz");
    let line = sums.lines().find(|line| line.ends_with(&suffix));
    let line = line.context(format_args!("{release} has no build for {platform}"))?;
    let name = line.rsplit([' ', '/']).next().unwrap_or(line);
    let archive = project::tools().join(name);
    download::file(&format!("{release}/{name}"), &archive)?;
    if download::checksum_line(&archive)?.trim() != line {
        files::remove(&archive)?;
        return fail(format!("{name} was damaged on the way; try again"));
    }
    download::unpack(&archive, &project::tools().join("node"), 1)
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
