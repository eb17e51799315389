//! `user add`, `user list` and `user passwd`.

use std::io::{self, IsTerminal, Write};

use clap::{Args, Subcommand};

use super::{Folders, Outcome, Overrides, read_stdin, say};
use crate::limits::PUBLIC_REQUEST_BYTES;
use crate::secret::Secret;
use crate::store;

#[derive(Subcommand)]
pub enum Command {
    /// Create an account; the first one owns the station
    Add(Credentials),
    /// Print each account's email, the owner first
    List,
    /// Set a new password, and sign the account out everywhere
    Passwd(Credentials),
}

#[derive(Args)]
pub struct Credentials {
    /// The address to sign in with; nothing is ever sent to it
    email: String,
    /// Read the password from standard input
    #[arg(long, required = true)]
    password_stdin: bool,
}

pub fn run(folders: &Folders, command: Command) -> Outcome {
    match command {
        Command::Add(_) => {}
        // Scripts read an empty list as "no account yet".
        Command::List if !store::exists(&folders.data()?) => return Ok(()),
        Command::List | Command::Passwd(_) => drop(folders.existing_data()?),
    }
    let station = folders.open(Overrides::default())?;
    match command {
        Command::Add(Credentials { email, .. }) => {
            let user = station.accounts.add(&email, &read_password()?)?;
            say(format_args!(
                "added {}{}",
                user.email,
                if user.is_owner { " (owner)" } else { "" }
            ))
        }
        Command::List => station
            .store
            .users()?
            .iter()
            .try_for_each(|user| say(&user.email)),
        Command::Passwd(Credentials { email, .. }) => {
            let user = station.accounts.reset_password(&email, &read_password()?)?;
            say(format_args!("changed the password of {}", user.email))
        }
    }
}

fn read_password() -> Outcome<Secret> {
    let mut text = String::new();
    if io::stdin().is_terminal() {
        write!(io::stderr(), "Password (shown as you type): ")?;
        io::stdin().read_line(&mut text)?;
    } else {
        text = read_stdin(PUBLIC_REQUEST_BYTES)?;
    }
    Ok(Secret::new(text.trim_end_matches(['\r', '\n'])))
}
