//! `./x e2e`: browser tests against the present build.

use crate::args::Args;
use crate::error::{Result, fail};
use crate::process::Execute;
use crate::{chromium, files, project, servers, tools};

const NEEDS_SCREEN: &str = "permission-prompt.test.mjs";

pub fn command(args: Args) -> Result {
    if !project::path("dist/manifest.json").exists() {
        return fail("there is no build to test; run `./x build --dev` first");
    }
    tools::npm_packages()?;
    let is_option = |word: &String| word.starts_with("--");
    let (options, paths): (Vec<_>, Vec<_>) = args.rest().into_iter().partition(is_option);
    run(&paths, &options, Extent::Whole)
}

/// How many of MiniWoB++'s and of the everyday tasks are solved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    Sample,
}

/// Runs the tests at or below `paths`, or all of them. `options` go to Node.
pub fn run(paths: &[String], options: &[String], extent: Extent) -> Result {
    let all = ["e2e".to_owned()];
    let mut tests = Vec::new();
    for path in if paths.is_empty() { &all } else { paths } {
        let found = files::find(&project::path(path), ".test.mjs");
        if found.is_empty() {
            return fail(format!("there is no *.test.mjs file at {path}"));
        }
        tests.extend(found);
    }
    if tests.iter().any(|it| it.ends_with(NEEDS_SCREEN)) {
        chromium::ensure_screen();
    }
    let mut node = chromium::driver()?;
    if tests
        .iter()
        .any(|it| it.starts_with(project::path("e2e/team")))
    {
        servers::provide(&mut node)?;
    }
    node.args(["--test", "--test-reporter=spec"])
        // A file that hangs, or fails and leaves a server open, must not hold up the rest.
        .args(["--test-timeout=600000", "--test-force-exit"])
        .envs((extent == Extent::Sample).then_some(("BRIDGE_E2E_SAMPLE", "1")))
        .args(options)
        .args(tests)
        .run()
}
