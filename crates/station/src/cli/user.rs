//! `user`: making, listing, disabling and deleting accounts.

use std::io::{self, IsTerminal, Write};

use clap::{Args, Subcommand};

use super::{Folders, Outcome, Overrides, read_stdin, say};
use crate::limits::PUBLIC_REQUEST_BYTES;
use crate::secret::Secret;
use crate::store::Account;

#[derive(Subcommand)]
pub enum Command {
    /// Create an account; the first one owns the station
    Add(Credentials),
    /// Print each account's email, the owner first
    List,
    /// Print each account's use of the model's tokens, and whether it is disabled
    Usage,
    /// Set a new password, and sign the account out everywhere
    Passwd(Credentials),
    /// Sign an account out everywhere and keep it from signing in; its data stays
    Disable { email: String },
    /// Let a disabled account sign in again
    Enable { email: String },
    /// Erase an account with all its conversations, images and notes
    Delete {
        email: String,
        /// Confirm it; only a backup can bring the account back
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Args)]
pub struct Credentials {
    /// The address to sign in with; nothing is ever sent to it
    email: String,
    /// Read the password from standard input
    #[arg(long, required = true)]
    password_stdin: bool,
}

pub async fn run(folders: &Folders, command: Command) -> Outcome {
    let is_usual_place = folders.named_data().is_none() && folders.database_url()?.is_none();
    match command {
        Command::Add(_) => {}
        // Before its first use, the usual folder just has no account. A named one may be mistyped.
        Command::List if is_usual_place && folders.existing_data().is_err() => return Ok(()),
        _ => drop(folders.existing_data()?),
    }
    let station = folders.open(Overrides::default()).await?;
    let accounts = &station.accounts;
    match &command {
        Command::Add(Credentials { email, .. }) => {
            let user = accounts.add(email, &read_password()?).await?;
            let role = if user.is_owner { " (owner)" } else { "" };
            say(format_args!("added {}{role}", user.email))
        }
        Command::List => {
            (station.store.users().await?.iter()).try_for_each(|user| say(&user.email))
        }
        Command::Usage => print_usage(&station.store.accounts().await?),
        Command::Passwd(Credentials { email, .. }) => {
            let user = accounts.find(email).await?;
            accounts.set_password(&user, &read_password()?).await?;
            say(format_args!("changed the password of {}", user.email))
        }
        Command::Disable { email } | Command::Enable { email } => {
            let (user, disables) = (
                accounts.find(email).await?,
                matches!(command, Command::Disable { .. }),
            );
            accounts.set_disabled(&user, disables).await?;
            let done = if disables { "disabled" } else { "enabled" };
            say(format_args!("{done} {}", user.email))
        }
        Command::Delete { email, yes } => {
            let user = accounts.find(email).await?;
            if !yes && !user.is_owner {
                return Err(format!(
                    "this erases {} with all its conversations, images and notes; add --yes to go ahead",
                    user.email
                )
                .into());
            }
            accounts.delete(&user).await?;
            say(format_args!("deleted {} and its data", user.email))
        }
    }
}

fn print_usage(accounts: &[Account]) -> Outcome {
    say(format_args!(
        "{:>12} {:>14}  account",
        "this month", "in all"
    ))?;
    accounts.iter().try_for_each(|account| {
        let (month, total) = (account.month_tokens, account.total_tokens);
        let state = if account.is_disabled {
            " (disabled)"
        } else {
            ""
        };
        say(format_args!(
            "{month:>12} {total:>14}  {}{state}",
            account.user.email
        ))
    })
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
