//! Type-checks the station for Windows, on a machine that is not Windows.

use std::path::Path;

use crate::error::Result;
use crate::process::{Execute, command};

const TARGET: &str = "x86_64-pc-windows-gnu";

pub fn check() -> Result {
    if !has_standard_library()?
        && command("rustup")
            .args(["target", "add", TARGET])
            .run()
            .is_err()
    {
        eprintln!("note: Windows is not checked, because rustup cannot add {TARGET}");
        return Ok(());
    }
    let mut cargo = command("cargo");
    cargo.args(["check", "--locked", "--package", "bridge-station"]);
    // Nothing is linked, so the C in ring and SQLite needs no cross-compiler, nor the time for one.
    cargo.envs(["CC", "AR"].map(|tool| (format!("{tool}_{TARGET}"), "true")));
    cargo.args(["--target", TARGET]).run()
}

fn has_standard_library() -> Result<bool> {
    let ask = ["--print", "target-libdir", "--target", TARGET];
    Ok(Path::new(command("rustc").args(ask).read()?.trim()).is_dir())
}
