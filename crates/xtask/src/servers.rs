//! Installs the PostgreSQL and the Caddy that a team's station is tested with.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::checkout::CHECKOUT;
use crate::error::{Context, Result};
use crate::process::which;
use crate::progress::step;
use crate::{files, project, tools};

/// Lets `node` start both, installing what is missing.
pub fn provide(node: &mut Command) -> Result {
    node.env("BRIDGE_POSTGRES", ensure("postgresql", find_postgres)?);
    node.env("BRIDGE_CADDY", ensure("caddy", find_caddy)?);
    Ok(())
}

/// Debian's package where that needs no password; else conda-forge's. Root runs PostgreSQL as
/// another user, who may not be able to read the project's folder.
fn ensure(package: &str, find: fn() -> Option<PathBuf>) -> Result<PathBuf> {
    if find().is_none() {
        step(format_args!("Installing {package}"));
        if !tools::apt_install(package) && CHECKOUT.conda().is_some() {
            CHECKOUT.conda_install(package, &[package])?;
        }
    }
    find().context(format_args!("install {package}, which the tests need"))
}

/// The folder of its programs. Debian keeps those off the path.
fn find_postgres() -> Option<PathBuf> {
    let mut prefixes = files::children(Path::new("/usr/lib/postgresql"));
    prefixes.insert(0, project::tools().join("postgresql"));
    let mut installed = prefixes.iter().rev().map(|it| it.join("bin/initdb"));
    let initdb = which("initdb").or_else(|| installed.find(|it| it.exists()))?;
    initdb.parent().map(Path::to_owned)
}

fn find_caddy() -> Option<PathBuf> {
    which("caddy").or_else(|| which(project::tools().join("caddy/bin/caddy")))
}
