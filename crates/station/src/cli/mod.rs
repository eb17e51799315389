//! The command line. Results go to standard output; errors and the log go to standard error.

mod ask;
mod backup;
mod browser;
mod channel;
mod config;
mod doctor;
mod mcp;
mod mcp_servers;
mod plugin;
mod serve;
mod start;
mod user;
mod workflow;

use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, CommandFactory, Parser, Subcommand};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::config::{Settings, default_data_folder};
use crate::listen::Listen;
use crate::model::ModelUrl;
use crate::public_url::PublicUrl;
use crate::store::DatabaseUrl;
use crate::{Station, bounded_text, store};

/// A command's result. Its error is printed as it stands, so it must say what to do next.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

const GETTING_STARTED: &str = "\
Getting started:
  bridge-station start
  Then follow the three steps that it prints.

The model's key is read from BRIDGE_MODEL_KEY or config.toml, never from a flag.";

/// The local station for Greenhouse Bridge: it keeps your conversations and notes on this
/// machine, and runs the agent against Anthropic's or any OpenAI-compatible model.
#[derive(Parser)]
#[command(name = "bridge-station", version, after_help = GETTING_STARTED)]
struct Cli {
    #[command(flatten)]
    folders: Folders,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find or offer a model, write out the extension, and serve
    Start(start::Options),
    /// Run the station: on 127.0.0.1, or for a team behind a TLS proxy
    Serve(Overrides),
    /// Add, list, disable and delete accounts, and reset passwords
    #[command(subcommand)]
    User(user::Command),
    /// Ask the agent one question and print its answer
    Ask(ask::Options),
    /// Trust, write, list and call plugins
    #[command(subcommand)]
    Plugin(plugin::Command),
    /// List and run the plugins' workflows
    #[command(subcommand)]
    Workflow(workflow::Command),
    /// Serve the linked browser to another agent, by MCP on standard input and output; or add, list and remove the MCP servers whose tools the agent may use
    Mcp(mcp::Options),
    /// Run one action in the linked browser, and print its result as JSON
    Browser(browser::Options),
    /// List channels, such as Slack, and turn them on and off
    #[command(subcommand)]
    Channel(channel::Command),
    /// Check the settings, database, port and model, and say how to mend each
    Doctor(Overrides),
    /// Show the settings in force, or write a documented config.toml
    Config(config::Options),
    /// Copy the database to a file; safe while the station runs
    Backup {
        /// A new file [default: a timestamped one under "backups" in the data folder]
        file: Option<PathBuf>,
    },
    /// Replace the database with a backup, keeping the old one beside it
    Restore {
        /// A file that `backup` wrote
        file: PathBuf,
    },
    /// Copy the SQLite database, whole, into the empty PostgreSQL one that --database-url names
    MoveDatabase,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
#[command(next_help_heading = "Folders")]
pub struct Folders {
    /// Where the database and config.toml are kept [env: BRIDGE_DATA] [default: this platform's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The project folder [default: the current one]
    #[arg(long, global = true, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Keep the data in PostgreSQL, as in postgres://USER:PASSWORD@HOST/DATABASE [env: BRIDGE_DATABASE_URL]
    // Parsed later, because clap would echo the password.
    #[arg(long, global = true, value_name = "URL")]
    database_url: Option<String>,
}

/// Flags that win over the environment and `config.toml`.
#[derive(Args, Default)]
pub struct Overrides {
    /// The port; 0 picks a free one [env: BRIDGE_PORT] [default: 3900]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The address to listen on, such as 0.0.0.0:3900; any but loopback needs --public-url [env: BRIDGE_LISTEN] [default: 127.0.0.1]
    #[arg(long, value_name = "ADDR")]
    listen: Option<Listen>,
    /// The https:// address of the proxy through which a team reaches the station [env: BRIDGE_PUBLIC_URL]
    #[arg(long, value_name = "URL")]
    public_url: Option<PublicUrl>,
    #[command(flatten)]
    model: ModelFlags,
}

#[derive(Args, Default)]
pub struct ModelFlags {
    /// The base address of the model's API, such as http://127.0.0.1:11434/v1 [env: BRIDGE_MODEL_URL]
    // Parsed later, because clap would echo an address that holds a password.
    #[arg(long, value_name = "URL")]
    model_url: Option<String>,
    /// The model's name on that server [env: BRIDGE_MODEL]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
}

impl Folders {
    fn named_data(&self) -> Option<PathBuf> {
        let from_env = std::env::var_os("BRIDGE_DATA").filter(|path| !path.is_empty());
        self.data.clone().or(from_env.map(PathBuf::from))
    }

    pub fn data(&self) -> Outcome<PathBuf> {
        let folder = self.named_data().map_or_else(default_data_folder, Ok)?;
        Ok(path::absolute(folder)?)
    }

    /// `None` where the database is the file in the data folder.
    pub fn database_url(&self) -> Outcome<Option<DatabaseUrl>> {
        Ok(self.settings(Overrides::default())?.database_url)
    }

    /// The data folder, if there is a database. Opening one would create it, and a mistyped
    /// `--data` or address would from then on pass for the real one.
    pub fn existing_data(&self) -> Outcome<PathBuf> {
        let data = self.data()?;
        match missing_database(&data, self.database_url()?.as_ref())? {
            Some(words) => Err(words.into()),
            None => Ok(data),
        }
    }

    pub fn project(&self) -> Outcome<PathBuf> {
        let folder = path::absolute(self.project.as_deref().unwrap_or(".".as_ref()))?;
        if !folder.is_dir() {
            return Err(format!("the project folder {} does not exist", folder.display()).into());
        }
        Ok(folder)
    }

    pub fn settings(&self, overrides: Overrides) -> Outcome<Settings> {
        let mut settings = Settings::load(&self.data()?)?;
        let url = overrides
            .model
            .model_url
            .map(|url| url.parse::<ModelUrl>())
            .transpose()?;
        let database = self.database_url.as_deref().map(str::parse).transpose()?;
        settings.database_url = database.or(settings.database_url);
        settings.override_port(overrides.port);
        settings.listen = overrides.listen.or(settings.listen);
        settings.public_url = overrides.public_url.or(settings.public_url);
        let flags = [
            url.as_ref().map(|_| "--model-url"),
            overrides.model.model.as_ref().map(|_| "--model"),
        ];
        settings.model.overrides.extend(flags.into_iter().flatten());
        settings.model.url = url.or(settings.model.url);
        settings.model.name = overrides.model.model.or(settings.model.name);
        Ok(settings)
    }

    pub async fn open(&self, overrides: Overrides) -> Outcome<Arc<Station>> {
        Ok(Station::open(self.data()?, self.project()?, self.settings(overrides)?).await?)
    }
}

/// What to tell the user, if no station has made a database there.
fn missing_database(data: &Path, server: Option<&DatabaseUrl>) -> store::Result<Option<String>> {
    let lack = match server {
        None if !store::exists(data) => {
            format!("there is no database in {}; check --data", data.display())
        }
        Some(server) if !store::exists_at(server)? => {
            format!("{server} is empty; check --database-url")
        }
        _ => return Ok(None),
    };
    Ok(Some(format!(
        "{lack}, or make the first account with `bridge-station user add EMAIL --password-stdin`"
    )))
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .with_target(false)
        .log_internal_errors(false)
        .finish()
        // Its lines may quote a server's address or reply, and so a key.
        .with(
            Targets::new()
                .with_default(LevelFilter::INFO)
                .with_target("rmcp", LevelFilter::OFF),
        )
        .init();
    let runtime = tokio::runtime::Runtime::new();
    match runtime
        .map_err(Into::into)
        .and_then(|runtime| runtime.block_on(run(cli)))
    {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let reader_left = error
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe);
            if !reader_left {
                let _ = writeln!(io::stderr(), "error: {error}");
            }
            ExitCode::FAILURE
        }
    }
}

async fn run(Cli { folders, command }: Cli) -> Outcome {
    match command {
        Command::Start(options) => start::run(&folders, options).await,
        Command::Serve(overrides) => serve::run(&folders, overrides).await,
        Command::User(command) => user::run(&folders, command).await,
        Command::Ask(options) => ask::run(&folders, options).await,
        Command::Plugin(command) => plugin::run(&folders, command).await,
        Command::Workflow(command) => workflow::run(&folders, command).await,
        Command::Mcp(options) => mcp::run(&folders, options).await,
        Command::Browser(options) => browser::run(&folders, options).await,
        Command::Channel(command) => channel::run(&folders, command).await,
        Command::Doctor(overrides) => doctor::run(&folders, overrides).await,
        Command::Config(options) => config::run(&folders, options),
        Command::Backup { file } => backup::back_up(&folders, file),
        Command::Restore { file } => backup::restore(&folders, &file).await,
        Command::MoveDatabase => backup::move_database(&folders),
        Command::Completions { shell } => {
            // Buffered, because the generator panics if its reader leaves.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "bridge-station", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}

/// Prints a line of results. Unlike `println!`, it does not panic on a closed pipe.
pub fn say(line: impl std::fmt::Display) -> Outcome {
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// Standard input as text, in whatever encoding the shell sent it.
fn read_stdin(limit: usize) -> Outcome<String> {
    Ok(bounded_text::read(io::stdin(), limit)
        .map_err(|error| format!("cannot read standard input: {error}"))?)
}
