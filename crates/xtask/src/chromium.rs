//! Finds, installs and opens a browser that loads extensions from the command line. Branded
//! Chrome no longer does.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use crate::error::{Context, Result};
use crate::process::{self, Execute, command, which};
use crate::progress::{self, step};
use crate::project::{self, EXTENSION_ID};
use crate::running::Running;
use crate::{files, interrupt, tools};

/// Names the browser, for the user to xtask and for xtask to the tests.
const SETTING: &str = "BRIDGE_CHROMIUM";

const LOADS_WITHIN: Duration = Duration::from_secs(20);

const USUAL: [&str; 4] = [
    "chromium",
    "chromium-browser",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
];

pub fn find() -> Result<Option<PathBuf>> {
    match env::var_os(SETTING) {
        Some(named) => which(&named)
            .context(format_args!(
                "{SETTING} is {}, which is not a program",
                named.display()
            ))
            .map(Some),
        None => Ok(USUAL.into_iter().find_map(which).or_else(downloaded)),
    }
}

fn with_playwright(program: &str) -> Command {
    let mut command = command(program);
    command.env(
        "PLAYWRIGHT_BROWSERS_PATH",
        project::tools().join("browsers"),
    );
    command
}

fn downloaded() -> Option<PathBuf> {
    let ask = "require('playwright-core').chromium.executablePath()";
    let path = with_playwright("node").args(["--print", ask]).read().ok()?;
    which(path.trim())
}

/// Debian's package where that needs no password, as in a container; else Playwright's download.
pub fn ensure() -> Result<PathBuf> {
    if find()?.is_none() {
        step("Installing Chromium");
        if !tools::apt_install("chromium") {
            let install = ["install", "chromium", "--no-shell"];
            with_playwright("playwright-core").args(install).run()?;
        }
    }
    find()?.context(format_args!(
        "install Chromium, or name its program in {SETTING}"
    ))
}

/// Xvfb and xdotool, for the test of Chrome's own prompt, which is skipped without them.
pub fn ensure_screen() {
    for (program, package) in [("Xvfb", "xvfb"), ("xdotool", "xdotool")] {
        if which(program).is_none() && !tools::apt_install(package) {
            eprintln!("note: Chrome's prompt is not tested, because {program} is not installed");
        }
    }
}

/// Node, set up for a script that drives the browser.
pub fn driver() -> Result<Command> {
    let mut node = process::node();
    node.env(SETTING, ensure()?);
    Ok(node)
}

/// Shows `url`, a page of the extension, in a profile of its own, if there is a browser and a
/// screen for it.
pub fn open(url: &str) -> Result<Option<Running>> {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_screen = !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    let Some(program) = find()?.filter(|_| has_screen) else {
        return Ok(None);
    };
    // Chromium would keep running the worker of an earlier build, as the version is the same.
    let workers = profile().join("Default/Service Worker");
    files::remove_folder(&workers)?;
    let mut browser = Running::start(&mut visit(&program, "about:blank")?)?;

    // A page asked for at start-up is blocked, because the extension has not loaded by then.
    let started = Instant::now();
    interrupt::wait_for(|| {
        browser.check()?;
        Ok((has_registered(&workers) || started.elapsed() > LOADS_WITHIN).then_some(()))
    })?;
    // A second start with the same profile hands its address to the first.
    visit(&program, url)?.run()?;
    Ok(Some(browser))
}

fn profile() -> PathBuf {
    project::tools().join("profile")
}

fn has_registered(workers: &Path) -> bool {
    let names_extension = |record: &PathBuf| {
        fs::read(record).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(EXTENSION_ID))
    };
    files::children(&workers.join("Database"))
        .iter()
        .any(names_extension)
}

fn visit(program: &Path, url: &str) -> Result<Command> {
    let mut browser = command(program);
    browser
        .arg(format!("--user-data-dir={}", profile().display()))
        .arg(format!(
            "--load-extension={}",
            project::path("dist").display()
        ))
        .args(["--no-first-run", "--no-default-browser-check"])
        // Chromium refuses to start as root with its sandbox on.
        .args(process::is_root().then_some("--no-sandbox"))
        .arg(url);
    process::log_to(&mut browser, &progress::log_path("chromium"))?;
    Ok(browser)
}
