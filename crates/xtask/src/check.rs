//! `./x test`: every check, arranged to finish from cold on two slow cores.
//!
//! Each dependency is compiled once for wasm and once natively. Downloads and single-threaded
//! steps run beside the compilers; the browser tests, and then the model, get the machine to
//! themselves.

use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Instant;

use crate::args::Args;
use crate::error::Result;
use crate::process::{self, Execute};
use crate::progress::{self, Jobs, step};
use crate::project::{self, Profile};
use crate::{budget, build, chromium, e2e, eval, files, model, servers, tools, wasm, windows};

const DENY_WARNINGS: [&str; 3] = ["--", "--deny", "warnings"];
/// What `--quick` runs in a browser.
const SMOKE_TESTS: [&str; 2] = ["e2e/manifest.test.mjs", "e2e/main-path.test.mjs"];

pub fn command(mut args: Args) -> Result {
    let is_quick = args.flag("--quick");
    let profile = Profile::dev_if(args.flag("--dev") || is_quick);
    let wish = model::wish(&mut args)?;
    args.finish()?;
    let started = Instant::now();
    let jobs = Jobs::default();
    let [has_tools, has_extension, has_station, has_model] = [const { OnceLock::<bool>::new() }; 4];
    let has_servers = OnceLock::new();
    let tools_ready = || *has_tools.get_or_init(|| jobs.run("build tools", tools::for_extension));
    // One after the other, since each may run apt.
    let install_servers = || {
        jobs.run("Chromium", || chromium::ensure().map(drop))
            & (is_quick
                || jobs.run("PostgreSQL and Caddy", || {
                    servers::provide(&mut process::node())
                }))
    };
    let servers_ready = || *has_servers.get_or_init(install_servers);

    step("Building and checking; each job's output is in target/logs/");
    jobs.side_by_side(&[
        &|| {
            // One conda installer at a time: they share a cache.
            let checked = tools_ready() && (servers_ready() & check_sources(&jobs));
            let download = || eval::test_model(&wish).map(drop);
            checked & (is_quick || *has_model.get_or_init(|| jobs.run("model", download)))
        },
        &|| {
            let built = jobs.run("wasm", || build::compile_wasm(profile)) && tools_ready() && {
                // Splitting the panel takes Chromium. The first lane reports a failure.
                servers_ready();
                jobs.run("extension", || build::finish_extension(profile))
            };
            *has_extension.get_or_init(|| built) && check_wasm(&jobs, profile)
        },
        &|| {
            let built = jobs.run("station and tests", build_native);
            // Tests of the station run the Node that the tools bring.
            *has_station.get_or_init(|| built)
                && tools_ready()
                && (check_native(&jobs)
                    & (is_quick
                        || servers_ready()
                            && jobs.run("native tests on PostgreSQL", test_on_postgres))
                    & (is_quick || jobs.run("Windows", windows::check)))
        },
    ]);

    if has_extension.get() == Some(&true) && has_station.get() == Some(&true) {
        step("Browser tests");
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let browsers = cores.div_ceil(2).max(2);
        let paths = if is_quick {
            SMOKE_TESTS.map(String::from).into()
        } else {
            Vec::new()
        };
        let passed = e2e::run(
            &paths,
            &[format!("--test-concurrency={browsers}")],
            e2e::Extent::Sample,
        );
        jobs.run("browser tests", || passed);
        if has_model.get() == Some(&true) {
            step("One task with a real model");
            let passed = eval::one_click(&wish);
            jobs.run("real model", || passed);
        }
    }
    jobs.outcome()?;
    step(format_args!(
        "Every {}check passed in {}",
        if is_quick { "quick " } else { "" },
        progress::clock(started)
    ));
    Ok(())
}

fn run(program: &str, args: &[&str]) -> Result {
    process::command(program).args(args).run()
}

fn check_sources(jobs: &Jobs) -> bool {
    jobs.run("rustfmt", || run("cargo", &["fmt", "--all", "--check"]))
        & jobs.run("rustfmt, fuzz targets", || {
            run(
                "cargo",
                &["fmt", "--check", "--manifest-path=fuzz/Cargo.toml"],
            )
        })
        & jobs.run("oxlint", || run("oxlint", &["--deny-warnings"]))
        & jobs.run("tsc", check_types)
        & jobs.run("licences and sources", check_licences)
        & jobs.run("actionlint", check_workflows)
}

/// The root's settings are for code in the browser; a folder with code for Node has its own.
fn check_types() -> Result {
    let mut projects = files::find(&project::path("crates"), "tsconfig.json");
    projects.extend(["tsconfig.json", "e2e/tsconfig.json"].map(project::path));
    let check = |settings| process::command("tsc").arg("--project").arg(settings).run();
    projects.iter().try_for_each(check)
}

fn check_licences() -> Result {
    if tools::checker("cargo-deny", "deny")? {
        return run(
            "cargo",
            &["deny", "--locked", "check", "licenses", "sources"],
        );
    }
    eprintln!("note: licences are not checked, because cargo-deny is not installed");
    Ok(())
}

fn check_workflows() -> Result {
    if tools::checker("actionlint", "actionlint")? {
        // Named, because it finds them by itself only in a Git checkout.
        let workflows = files::find(&project::path(".github/workflows"), ".yml");
        return process::command("actionlint").args(workflows).run();
    }
    eprintln!("note: the release workflow is not checked, because actionlint is not installed");
    Ok(())
}

fn check_wasm(jobs: &Jobs, profile: Profile) -> bool {
    // In the build's own profile, clippy reuses the compiled macros and build scripts.
    let clippy = || wasm::cargo("clippy", profile).args(DENY_WARNINGS).run();
    (profile == Profile::Dev || jobs.run("wasm sizes", budget::check))
        & jobs.run("clippy for wasm", clippy)
}

/// The station is built together with the tests, so that both get the same features.
fn build_native() -> Result {
    native_cargo("build").arg("--all-targets").run()?;
    build::record_station(Profile::Dev)
}

fn check_native(jobs: &Jobs) -> bool {
    const TESTS: &str = "native tests";
    let tested = jobs.run(TESTS, || native_cargo("test").arg("--no-fail-fast").run());
    let output = files::read(&progress::log_path(TESTS)).unwrap_or_default();
    let passed = output
        .lines()
        .filter(|line| line.ends_with("... ok"))
        .count();
    eprintln!("         {passed} native tests passed");
    let mut clippy = native_cargo("clippy");
    clippy.arg("--all-targets").args(DENY_WARNINGS);
    tested
        & jobs.run("clippy", || clippy.run())
        & jobs.run("clippy, fuzz targets", check_fuzz_targets)
}

fn test_on_postgres() -> Result {
    let mut node = process::node();
    servers::provide(&mut node)?;
    node.args(["e2e/support/with-postgres.mjs", "cargo"])
        .args(native_cargo("test").get_args())
        .args(["--test", "station", "--", "--include-ignored"])
        .run()
}

/// Without libFuzzer, and in the workspace's folder and profile, so that little is compiled again.
fn check_fuzz_targets() -> Result {
    process::command("cargo")
        .args([
            "clippy",
            "--locked",
            "--manifest-path=fuzz/Cargo.toml",
            "--no-default-features",
        ])
        .args(["--target-dir=target", "--config=profile.dev.opt-level=0"])
        .args(DENY_WARNINGS)
        .run()
}

fn native_cargo(subcommand: &str) -> Command {
    let mut cargo = process::command("cargo");
    cargo.args([subcommand, "--locked", "--workspace"]);
    for member in files::children(&project::path("crates")) {
        if is_wasm_only(&member) {
            cargo.args(["--exclude", &files::name(&member)]);
        }
    }
    cargo
}

/// A crate for the browser is built natively only if it has tests to run there.
fn is_wasm_only(member: &Path) -> bool {
    let holds = |path: &Path, text| files::read(path).is_ok_and(|it| it.contains(text));
    holds(&member.join("Cargo.toml"), "wasm-bindgen")
        && !files::find(member, ".rs")
            .iter()
            .any(|source| holds(source, "#[test]"))
}
