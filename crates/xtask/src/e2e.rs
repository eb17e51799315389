//! `./x e2e`: browser tests against the present build.

use crate::args::Args;
use crate::error::{Result, fail};
use crate::process::{self, Run};
use crate::{files, project, tools};

pub fn command(args: Args) -> Result {
    if !project::path("dist/manifest.json").exists() {
        return fail("there is no build to test; run `./x build --dev` first");
    }
    tools::npm_packages()?;
    let (options, mut paths): (Vec<_>, Vec<_>) =
        args.rest().into_iter().partition(|it| it.starts_with("--"));
    if paths.is_empty() {
        paths.push("e2e".into());
    }
    let find = |path| files::find(&project::path(path), ".test.mjs");
    let tests: Vec<_> = paths.iter().flat_map(find).collect();
    if tests.is_empty() {
        return fail(format!("no *.test.mjs file in {}", paths.join(", ")));
    }
    process::command("node")
        .args(["--test", "--test-reporter=spec", "--test-concurrency=1"])
        .args(options)
        .args(tests)
        .run()
}
