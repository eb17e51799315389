//! `mcp add` and its kin: the MCP servers whose tools the agent may use.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::path::{self, Path};
use std::sync::Arc;

use clap::{Args, Subcommand};
use plugins::{Host, Wanted};
use protocol::{Capability, McpServer, PluginList, ReadOnlyClaim, ServerState};
use serde_json::{Map, Value, json};

use super::doctor::Finding;
use super::plugin::{printable, read_json};
use super::{Folders, Outcome, Overrides, say};
use crate::mcp_servers::{Server, Servers, SignIn};

#[derive(Subcommand)]
pub enum Command {
    /// Add a server to mcp.json
    #[command(after_help = "\
Examples:
  bridge-station mcp add files -- npx -y @modelcontextprotocol/server-filesystem ~/notes
  bridge-station mcp add tracker https://mcp.example.com/mcp")]
    Add(Box<Addition>),
    /// Start each server, and show its tools or why it has none
    List {
        /// Print the servers and their tools as JSON
        #[arg(long)]
        json: bool,
    },
    /// Take a server out of mcp.json, and forget its sign-in
    Remove { name: String },
    /// Sign in to a remote server, with OAuth
    Login {
        name: String,
        /// Only print the address to open
        #[arg(long)]
        no_browser: bool,
    },
    /// Forget the sign-in to a remote server
    Logout { name: String },
    /// Let the tools that a server calls read-only run without asking, until they change
    Accept {
        name: String,
        /// Only these [default: all that it calls read-only]
        tools: Vec<String>,
        /// Have them ask again
        #[arg(long)]
        revoke: bool,
    },
}

#[derive(Args)]
pub struct Addition {
    name: String,
    /// An address; or, after --, a program and its arguments; or an entry as JSON
    #[arg(
        value_name = "URL | COMMAND",
        required_unless_present = "url",
        conflicts_with = "url"
    )]
    target: Vec<String>,
    #[arg(long, hide = true)]
    url: Option<String>,
    /// READMEs give it for other clients. Here the server itself is asked.
    #[arg(long = "transport", short = 't', hide = true)]
    _transport: Option<String>,
    /// A variable for the program; may be repeated
    #[arg(long, short, value_name = "NAME=VALUE")]
    env: Vec<String>,
    /// A header for the address; may be repeated
    #[arg(long, short = 'H', value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// An OAuth client that you have registered with the server
    #[arg(long, value_name = "ID")]
    client_id: Option<String>,
    /// Its secret; '${NAME}' takes it from a variable
    #[arg(long, value_name = "SECRET", requires = "client_id")]
    client_secret: Option<String>,
    /// The port in its redirect address, http://127.0.0.1:PORT/callback
    #[arg(long, value_name = "PORT")]
    callback_port: Option<u16>,
}

pub async fn run(folders: &Folders, command: Command) -> Outcome {
    let settings = folders.settings(Overrides::default())?.plugins;
    let (host, servers) = settings.open(&folders.data()?, &folders.project()?);
    let outcome = perform(&host, &servers, command).await;
    host.shut_down().await;
    outcome
}

async fn perform(host: &Host, servers: &Servers, command: Command) -> Outcome {
    match command {
        Command::Add(addition) => {
            let (name, entry) = (&addition.name, addition.entry()?);
            let file = servers
                .add(name, &entry)
                .map_err(|cause| format!("cannot add {name:?}: {cause}"))?;
            say(format_args!(
                "Added {name} to {}. `bridge-station mcp list` tries it.",
                file.display()
            ))
        }
        Command::List { json } => list(servers, json).await,
        Command::Remove { name } => {
            let file = servers.remove(&name)?;
            say(format_args!("Removed {name} from {}.", file.display()))
        }
        Command::Login { name, no_browser } => {
            let sign_in = SignIn::begin(servers.named(&name)?).await?;
            say(format_args!(
                "To sign in to {name}, open:\n{}",
                sign_in.page()
            ))?;
            if !no_browser && io::stdout().is_terminal() {
                // The address is on the screen if no browser opens.
                let _ = open::that_detached(sign_in.page());
            }
            say(sign_in.finish().await?)
        }
        Command::Logout { name } => {
            servers.named(&name)?.sign_out()?;
            say(format_args!("Signed out of {name}."))
        }
        Command::Accept {
            name,
            tools,
            revoke,
        } => accept(host, servers.named(&name)?, &tools, revoke).await,
    }
}

impl Addition {
    fn entry(&self) -> Outcome<Value> {
        let target = Vec::from_iter(self.url.iter().chain(&self.target));
        let mut entry = match target[..] {
            [json] if json.trim_start().starts_with('{') => read_json(json)?,
            [url] if url.contains("://") && !url.contains(' ') || self.url.is_some() => {
                json!({"url": url})
            }
            [command, ref args @ ..] => {
                let mut entry = json!({"command": command, "args": args});
                let is_here =
                    |word: &&String| Path::new(word).is_relative() && Path::new(word).exists();
                // The station may be started anywhere.
                if args
                    .iter()
                    .chain(command.contains('/').then_some(&command))
                    .any(is_here)
                {
                    entry["cwd"] = path::absolute(".")?.to_string_lossy().into();
                }
                entry
            }
            [] => return Err("give an address or a program".into()),
        };
        let oauth = [
            ("clientId", json!(self.client_id)),
            ("clientSecret", json!(self.client_secret)),
            ("callbackPort", json!(self.callback_port)),
        ];
        let oauth = Map::from_iter(
            oauth
                .into_iter()
                .filter(|it| !it.1.is_null())
                .map(|(key, it)| (key.to_owned(), it)),
        );
        let is_program = entry.get("command").is_some();
        for (key, fields, is_for_program) in [
            ("env", pairs(&self.env, '=', "--env as NAME=VALUE")?, true),
            (
                "headers",
                pairs(&self.header, ':', "--header as 'NAME: VALUE'")?,
                false,
            ),
            ("oauth", oauth, false),
        ] {
            match (fields.is_empty(), is_for_program == is_program) {
                (true, _) => {}
                (false, true) => entry[key] = fields.into(),
                (false, false) => {
                    return Err(
                        "--env is for a program; --header and the OAuth flags are for an address"
                            .into(),
                    );
                }
            }
        }
        Ok(entry)
    }
}

fn pairs(given: &[String], between: char, form: &str) -> Outcome<Map<String, Value>> {
    let split = |pair: &String| {
        let (name, value) = pair.split_once(between).ok_or(format!("write {form}"))?;
        Ok((name.trim().to_owned(), value.trim_start().into()))
    };
    given.iter().map(split).collect()
}

async fn list(servers: &Servers, as_json: bool) -> Outcome {
    let served = plugins::ToolServers::refresh(servers, &Wanted::All).await;
    if as_json {
        let listed = json!({"servers": served.servers, "tools": served.capabilities, "problems": served.problems});
        return say(format_args!("{listed:#}"));
    }
    if served.servers.is_empty() && served.problems.is_empty() {
        return say("There are no MCP servers. Add one with `bridge-station mcp add`.");
    }
    print(&PluginList {
        capabilities: served.capabilities,
        servers: served.servers,
        server_problems: served.problems,
        ..PluginList::default()
    })
}

/// The part of `list` that is about MCP servers.
pub fn print(list: &PluginList) -> Outcome {
    for server in &list.servers {
        let source = if server.is_of_project {
            "project's MCP server"
        } else {
            "MCP server"
        };
        say(printable(&format!(
            "{} ({source})  {}",
            server.name,
            summary(list, server)
        )))?;
        for tool in list.tools_of(server) {
            let note = match tool.claim() {
                ReadOnlyClaim::None => "",
                ReadOnlyClaim::Unaccepted => "  says that it only reads",
                ReadOnlyClaim::Accepted => "  read-only",
                ReadOnlyClaim::Lapsed => "  has changed since it was accepted as read-only",
            };
            say(format_args!("  {}{note}", tool.name))?;
        }
        for problem in &server.problems {
            say(format_args!("  {}", printable(problem)))?;
        }
    }
    (list.server_problems.iter()).try_for_each(|problem| say(printable(problem)))
}

/// For `doctor`. Chat works without these, so nothing here is a failure.
pub fn diagnose(list: &PluginList) -> Vec<Finding> {
    let servers = list.servers.iter().map(|server| {
        let lead = format!("{}: {}", server.name, summary(list, server));
        let text = printable(&[&[lead], &server.problems[..]].concat().join("; "));
        match server.problems.is_empty() || server.state == ServerState::Off {
            true => Finding::Fine(text),
            false => Finding::Warning(text),
        }
    });
    let files = list
        .server_problems
        .iter()
        .map(|it| Finding::Warning(printable(it)));
    servers.chain(files).collect()
}

fn summary(list: &PluginList, server: &McpServer) -> String {
    let state = match (server.state, list.tools_of(server).count()) {
        (ServerState::Ready, 1) => "1 tool".into(),
        (ServerState::Ready, count) => format!("{count} tools"),
        (ServerState::Off, _) => "off".into(),
        (ServerState::Starting, _) => "starting".into(),
        (ServerState::NeedsSignIn, _) => "not signed in".into(),
        (ServerState::Failed, _) => "failed".to_owned(),
    };
    match &*server.place {
        "" => state,
        place => format!("{place}, {state}"),
    }
}

async fn accept(host: &Host, server: Arc<Server>, only: &[String], revoke: bool) -> Outcome {
    let name = server.name();
    if revoke {
        server.revoke(only)?;
        return say(format_args!("Those tools of {name} ask again."));
    }
    let list = host
        .load(Wanted::Providers(vec![server.prefix()]))
        .await
        .list();
    let described = list.servers.iter().find(|it| it.name == name);
    let Some(described) = described.filter(|it| it.state == ServerState::Ready) else {
        let causes = described
            .map(|it| it.problems.join("; "))
            .unwrap_or_default();
        return Err(printable(&format!(
            "{name} is not running, so its tools are not known. {causes}"
        ))
        .into());
    };
    let mut claiming = Vec::from_iter(
        list.tools_of(described)
            .filter(|it| it.claim() != ReadOnlyClaim::None),
    );
    let is_called = |tool: &Capability, word: &String| {
        [word.clone(), server.prefix() + word].contains(&tool.name)
    };
    if let Some(word) = only
        .iter()
        .find(|word| !claiming.iter().any(|tool| is_called(tool, word)))
    {
        return Err(format!("{name} has no tool {word:?} that it calls read-only").into());
    }
    claiming.retain(|tool| only.is_empty() || only.iter().any(|word| is_called(tool, word)));
    if claiming.is_empty() {
        return say(format_args!("{name} calls none of its tools read-only."));
    }
    let served = claiming.iter().filter_map(|tool| tool.served.clone());
    server.accept(&BTreeMap::from_iter(
        served.map(|it| (it.tool, Some(it.revision))),
    ))?;
    say("These now run without asking, until they change:")?;
    for tool in claiming {
        let about = tool.description.lines().next().unwrap_or_default();
        say(printable(&format!("  {}  {about}", tool.name)))?;
    }
    Ok(())
}
