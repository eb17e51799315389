//! `./x bench`: runs the scripts of `e2e/bench/`, one at a time.

use crate::args::Args;
use crate::error::{Result, fail};
use crate::process::Execute;
use crate::project::{self, Profile};
use crate::{build, chromium, files, interrupt, servers};

pub fn command(mut args: Args) -> Result {
    let baseline = args.path("--baseline")?;
    let build_first = !args.flag("--no-build");
    let wanted = args.word();
    args.finish()?;
    if let Some(folder) = baseline
        .as_ref()
        .filter(|it| !it.join("manifest.json").exists())
    {
        return fail(format!("{} holds no built extension", folder.display()));
    }

    let mut scripts = files::children(&project::path("e2e/bench"));
    scripts.retain(|path| path.extension().is_some_and(|it| it == "mjs"));
    let name = |script: &std::path::PathBuf| {
        script
            .file_prefix()
            .unwrap_or_default()
            .display()
            .to_string()
    };
    let names: Vec<_> = scripts.iter().map(name).collect();
    scripts.retain(|script| wanted.as_ref().is_none_or(|wanted| *wanted == name(script)));
    if scripts.is_empty() {
        return fail(format!(
            "no such benchmark; there are: {}",
            names.join(", ")
        ));
    }

    if build_first {
        build::everything(Profile::Release)?;
    }
    let mut failed = Vec::new();
    for script in &scripts {
        let mut node = chromium::driver()?;
        if name(script) == "team" {
            servers::provide(&mut node)?;
        }
        node.envs(baseline.iter().map(|folder| ("BRIDGE_BASELINE", folder)));
        if node.arg(script).run().is_err() {
            interrupt::check()?;
            failed.push(name(script));
        }
    }
    if failed.is_empty() {
        return Ok(());
    }
    fail(format!("failed or missed a target: {}", failed.join(", ")))
}
