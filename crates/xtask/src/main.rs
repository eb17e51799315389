//! The project's chores: build, run, test, bench and package. `./x` hands over to this.
//!
//! It is compiled before anything else can start, so it keeps almost no dependencies and leaves
//! the heavy work to cargo, Trunk, npm and curl. No process that it starts outlives it.

mod args;
mod bench;
mod budget;
mod build;
mod check;
mod checkout;
mod chromium;
mod demo;
mod dev;
mod dist;
mod e2e;
mod eval;
mod model;
mod orders;
mod package;
mod process;
mod progress;
mod project;
mod run;
mod servers;
mod station;
mod tools;
mod wasm;
mod windows;

use std::process::ExitCode;

use args::Args;
use provision::error::{self, Context, Result, fail};
use provision::{files, interrupt, running};
use signal_hook::consts::{SIGINT, SIGTERM};

const USAGE: &str = "\
Usage: ./x COMMAND [OPTIONS]

  run       Set up, build, start the local station and open the extension
              --port N  --email ADDRESS  --data DIR  --no-browser  --no-build  --yes
  demo      Have a real model fill in and send a form, with no display and no prompts
              --screenshot FILE  --no-build
  eval      Score a real model on tasks in real pages
              --only NAME,TAG,TAG+TAG  --seeds N  --steps N  --out DIR  --fresh  --no-build
              --list  --resend FILE
  test      Run every check
              --quick
  build     Build the extension into dist/, and the station
              --no-station  --no-extension
  dev       Build, and again whenever a source file changes
  e2e       Run browser tests against the present build
              [FILE or FOLDER...]  --test-name-pattern=TEXT
  bench     Run the benchmarks
              [NAME]  --baseline DIR  --no-build
  package   Make the archive of the station with the extension inside it, and the store's zip
              --out DIR  --no-build

run, demo, eval and test take --model-url URL and --model NAME.
run, demo, eval, test and build take --dev, for a build that is quick to make and slow to run.
";

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

fn main() -> ExitCode {
    if let Some(status) = wasm::stand_in_for_cargo() {
        return status;
    }
    match listen_for_interrupts().and_then(|()| dispatch(Args::from_command_line())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) if interrupt::requested() => {
            eprintln!("\nStopped.");
            ExitCode::from(INTERRUPTED)
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn listen_for_interrupts() -> Result {
    let signals = [
        SIGINT,
        SIGTERM,
        #[cfg(unix)]
        signal_hook::consts::SIGHUP,
    ];
    for signal in signals {
        signal_hook::flag::register(signal, interrupt::flag())
            .context("cannot listen for Ctrl-C")?;
    }
    Ok(())
}

fn dispatch(mut args: Args) -> Result {
    match args.command().as_deref() {
        Some("bench") => bench::command(args),
        Some("build") => build::command(args),
        Some("demo") => demo::command(args),
        Some("dev") => dev::command(args),
        Some("e2e") => e2e::command(args),
        Some("eval") => eval::command(args),
        Some("package") => package::command(args),
        Some("run") => run::command(args),
        Some("test") => check::command(args),
        None | Some("help") => {
            print!("{USAGE}");
            Ok(())
        }
        Some(other) => fail(format!("there is no command `{other}`\n\n{USAGE}")),
    }
}
