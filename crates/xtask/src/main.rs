//! The project's chores: build, run, test, bench and package. `./x` hands over to this.
//!
//! It is compiled before anything else can start, so it keeps almost no dependencies and leaves
//! the heavy work to cargo, Trunk, npm and curl. Whatever it installs goes into one ignored folder.

mod args;
mod build;
mod dist;
mod e2e;
mod error;
mod files;
mod process;
mod project;
mod tools;
mod wasm;

use std::process::ExitCode;

use args::Args;
use error::{Result, fail};

const USAGE: &str = "\
Usage: ./x COMMAND

  build [--dev] [--no-station]  Build the extension into dist/, and the station
  e2e [FILE...]                 Run browser tests against the present build
";

fn main() -> ExitCode {
    if let Some(status) = wasm::stand_in_for_cargo() {
        return status;
    }
    match dispatch(Args::from_command_line()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(mut args: Args) -> Result {
    match args.command().as_deref() {
        Some("build") => build::command(args),
        Some("e2e") => e2e::command(args),
        None | Some("help") => {
            print!("{USAGE}");
            Ok(())
        }
        Some(other) => fail(format!("there is no command `{other}`\n\n{USAGE}")),
    }
}
