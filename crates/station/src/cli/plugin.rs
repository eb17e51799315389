//! `plugin`: trusting, writing, inspecting and calling plugins. None needs an account or a server.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use clap::Subcommand;
use plugins::{Catalog, Config, Host, Node, SERVED_PREFIX, Wanted};
use protocol::{PluginInfo, PluginList};
use serde_json::Value;

use super::doctor::Finding;
use super::{Folders, Outcome, Overrides, read_stdin, say};
use crate::channels::Channels;
use crate::limits::REQUEST_BYTES;
use crate::mcp_servers::PROJECT_FILE;
use crate::tools::{AskUser, KnowledgeMutation};

const STATION_TOOLS: [&str; 3] = [AskUser::NAME, KnowledgeMutation::NAME, "knowledge_query"];

#[derive(Subcommand)]
pub enum Command {
    /// Let this project's .franklin/plugins/ and .mcp.json run, with all your own rights
    Trust,
    /// Stop this project's plugins and MCP servers from running
    Untrust,
    /// Show every plugin, what it provides, and what shadows what
    List {
        /// Print what `GET /api/plugins` answers
        #[arg(long)]
        json: bool,
    },
    /// Load the plugins and report every mistake; fails if there is one
    Check {
        /// Report on this plugin only
        name: Option<String>,
    },
    /// Run one capability and print its result
    Call {
        capability: String,
        /// Its input; "-" reads standard input
        #[arg(default_value = "{}")]
        json: String,
    },
    /// Write a working plugin, with typings and schemas, to start from
    New {
        name: String,
        /// In ~/.blockrun/plugins/, for every project
        #[arg(long)]
        user: bool,
    },
}

pub async fn run(folders: &Folders, command: Command) -> Outcome {
    let host = open(folders)?;
    let outcome = match command {
        Command::Trust => trust(&host),
        Command::Untrust => untrust(&host),
        Command::List { json } => list(&host.refresh().await.list(), json),
        Command::Check { name } => check(&*host.refresh().await, name.as_deref()),
        Command::Call { capability, json } => call(&host, &capability, &json).await,
        Command::New { name, user } => create(folders, &host, &name, user),
    };
    host.shut_down().await;
    outcome
}

pub fn open(folders: &Folders) -> Outcome<Host> {
    Ok(open_with_channels(folders)?.0)
}

pub fn open_with_channels(folders: &Folders) -> Outcome<(Host, Arc<Channels>)> {
    let settings = folders.settings(Overrides::default())?.plugins;
    let data = folders.data()?;
    let (host, _) = settings.open(&data, &folders.project()?);
    let channels = Channels::new(&data, &host);
    Ok((host, channels))
}

/// Whether a plugin has code, or a channel is on.
pub fn needs_node(catalog: &Catalog, channels: &Channels) -> bool {
    let roster = channels.roster(&catalog.channels);
    catalog.has_code() || roster.is_ok_and(|roster| roster.on().next().is_some())
}

/// For `doctor`, with the `catalog` if there is a data folder to load it in. Chat works without
/// plugins, so nothing here is a failure.
pub fn diagnose(host: &Host, channels: &Channels, catalog: Option<&Catalog>) -> Finding {
    let node = match Node::find(&host.config().node_folder()) {
        Ok(node) => format!("Node {} at {}", node.version, node.program.display()),
        Err(missing) if catalog.is_some_and(|it| needs_node(it, channels)) => {
            return Finding::Warning(missing.to_string());
        }
        Err(_) => "no Node 22, which only your own plugins and channels need".into(),
    };
    match catalog.map(Catalog::errors).as_deref() {
        None => Finding::Fine(format!(
            "{node}; plugins are checked once there is a data folder"
        )),
        Some([]) => Finding::Fine(format!("{node}; every plugin loads")),
        Some([first, ..]) => Finding::Warning(format!(
            "{node}, but `bridge-station plugin check` finds fault. {}",
            printable(first)
        )),
    }
}

fn trust(host: &Host) -> Outcome {
    let config = host.config();
    config.trust.grant(&config.project).map_err(unrecorded)?;
    report_trust(
        config,
        "now run, with all your own rights",
        "is now trusted, so any that are put there will run, with all your own rights",
    )
}

fn untrust(host: &Host) -> Outcome {
    let config = host.config();
    if !config.trust.covers(&config.project) {
        return say(format_args!(
            "{} was not trusted; nothing has changed.",
            config.project.display()
        ));
    }
    config.trust.revoke(&config.project).map_err(unrecorded)?;
    report_trust(config, "no longer run", "is no longer trusted")
}

fn unrecorded(error: io::Error) -> String {
    format!("cannot record that in the data folder: {error}")
}

fn report_trust(config: &Config, of_what_is_there: &str, of_an_empty_project: &str) -> Outcome {
    let (folder, file) = (config.dev_folder(), config.project.join(PROJECT_FILE));
    let (has_plugins, has_servers) = (config.has_dev_plugins(), file.exists());
    if has_plugins {
        say(format_args!(
            "The plugins in {} {of_what_is_there}.",
            folder.display()
        ))?;
    }
    if has_servers {
        say(format_args!(
            "The MCP servers in {} {of_what_is_there}.",
            file.display()
        ))?;
    }
    if has_plugins || has_servers {
        return Ok(());
    }
    say(format_args!(
        "There are no plugins in {}, and the project has no {PROJECT_FILE}; `--project` names another. This one {of_an_empty_project}.",
        folder.display()
    ))
}

fn list(list: &PluginList, as_json: bool) -> Outcome {
    if as_json {
        return say(serde_json::to_string_pretty(list)?);
    }
    for plugin in &list.plugins {
        let heading = format!("{} {} ({})", plugin.name, plugin.version, plugin.source);
        say(printable(
            format!("{heading}  {}", plugin.description).trim_end(),
        ))?;
        for name in &plugin.capabilities {
            say(format_args!("  {name}{}", standing(list, plugin, name)))?;
        }
        for workflow in list.workflows.iter().filter(|it| it.plugin == plugin.name) {
            let name = workflow.definition["name"].as_str().unwrap_or_default();
            say(format_args!("  workflow {}", printable(name)))?;
        }
        for error in &plugin.errors {
            say(format_args!("  error: {}", printable(error)))?;
        }
    }
    list.problems.iter().try_for_each(say)?;
    super::mcp_servers::print(list)
}

/// How `plugin` stands to the others that have the capability `name`.
fn standing(list: &PluginList, plugin: &PluginInfo, name: &String) -> String {
    let label = |it: &PluginInfo| format!("{} ({})", it.name, it.source);
    let Some(capability) = list.capabilities.iter().find(|it| it.name == *name) else {
        return "  not loaded".into();
    };
    let winner = (list.plugins.iter())
        .find(|it| it.name == capability.plugin && it.capabilities.contains(name));
    let losers = list.plugins.iter().filter(|it| it.shadowed.contains(name));
    match (winner, &Vec::from_iter(losers.map(label))[..]) {
        (Some(winner), _) if plugin.shadowed.contains(name) => {
            format!("  shadowed by {}", label(winner))
        }
        _ if capability.plugin != plugin.name => "  not loaded".into(),
        (_, []) => String::new(),
        (_, losers) => format!("  shadows {}", losers.join(", ")),
    }
}

fn check(catalog: &Catalog, only: Option<&str>) -> Outcome {
    let mut list = catalog.list();
    list.plugins
        .retain(|it| only.is_none_or(|name| it.name == name));
    let mut mistakes = list.problems;
    if let (Some(name), []) = (only, &list.plugins[..]) {
        mistakes.push(format!("There is no plugin named {name:?}."));
    }
    for plugin in list.plugins {
        let mark = if plugin.errors.is_empty() {
            "ok"
        } else {
            "FAIL"
        };
        say(format_args!(
            "{mark:<5} {} ({})",
            printable(&plugin.name),
            plugin.source
        ))?;
        mistakes.extend(plugin.errors);
    }
    match mistakes.is_empty() {
        true => Ok(()),
        false => Err(printable(&mistakes.join("\nerror: ")).into()),
    }
}

async fn call(host: &Host, capability: &str, json: &str) -> Outcome {
    let input = read_json(json)?;
    let mut catalog = host.load(Wanted::Providers(vec![capability.into()])).await;
    if !catalog.provides(capability) && !capability.starts_with(SERVED_PREFIX) {
        // The reason may be in a plugin that exports it without declaring it.
        catalog = host.refresh().await;
        warn_of_errors(&catalog)?;
        return Err(format!("No plugin provides the capability {capability:?}.").into());
    }
    warn_of_errors(&catalog)?;
    let result = host.call(capability, input).await;
    if result.is_error {
        return Err(printable(&result.content).into());
    }
    print_content(&result.content)
}

fn create(folders: &Folders, host: &Host, name: &str, for_user: bool) -> Outcome {
    let config = host.config();
    let root = match for_user {
        true => config
            .user_folder()
            .ok_or("this account has no home folder")?,
        false => config.dev_folder(),
    };
    let folder = plugins::scaffold(&root, name, &STATION_TOOLS)?;
    let flags = flags_of(folders)?;
    say(format_args!("Wrote {}. To try it:", folder.display()))?;
    if !for_user && !config.trust.covers(&config.project) {
        say(format_args!("  bridge-station plugin trust{flags}"))?;
    }
    say(format_args!(
        "  bridge-station plugin call {name} '{{\"text\": \"hello\"}}'{flags}"
    ))
}

/// Those that this command was given, for one that it suggests.
fn flags_of(folders: &Folders) -> Outcome<String> {
    let mut flags = String::new();
    for (flag, folder) in [("--project", &folders.project), ("--data", &folders.data)] {
        if let Some(folder) = folder {
            let folder = std::path::absolute(folder)?;
            flags += &format!(" {flag} {}", shlex::try_quote(&folder.to_string_lossy())?);
        }
    }
    Ok(flags)
}

/// An argument that holds JSON, or `-` for standard input.
pub fn read_json(argument: &str) -> Outcome<Value> {
    let text = match argument {
        "-" => read_stdin(REQUEST_BYTES)?,
        _ => argument.to_owned(),
    };
    crate::json::parse(text.as_bytes()).map_err(|error| {
        format!("the input is not valid JSON ({error}); write it like '{{\"name\": \"Ada\"}}'")
            .into()
    })
}

pub fn warn_of_errors(catalog: &Catalog) -> Outcome {
    for error in catalog.errors() {
        writeln!(io::stderr(), "warning: {}", printable(&error))?;
    }
    Ok(())
}

/// Exactly as it is for a pipe or a file.
pub fn print_content(content: &str) -> Outcome {
    match io::stdout().is_terminal() {
        true => say(printable(content)),
        false => say(content),
    }
}

/// Without the escape codes that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "")
}
