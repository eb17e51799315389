//! `channel`: listing channels, and turning them on and off. None needs an account or a server.

use std::io::{self, Write};

use clap::Subcommand;
use plugins::Wanted;

use super::{Folders, Outcome, plugin, say};
use crate::channels::{Entry, Roster, Switch};

#[derive(Subcommand)]
pub enum Command {
    /// Show each channel, whether it is on, its senders and its capabilities
    List,
    /// Install a channel's SDK, check its settings in config.toml, and turn it on
    Enable { name: String },
    /// Turn a channel off, keeping its settings
    Disable { name: String },
}

pub async fn run(folders: &Folders, command: Command) -> Outcome {
    let (host, channels) = plugin::open_with_channels(folders)?;
    let catalog = host.load(Wanted::Providers(Vec::new())).await;
    plugin::warn_of_errors(&catalog)?;
    let roster = channels.roster(&catalog.channels)?;
    for warning in roster.warnings() {
        writeln!(io::stderr(), "warning: {warning}")?;
    }
    match command {
        Command::List => (roster.entries.iter()).try_for_each(|entry| say(describe(entry))),
        Command::Enable { name } => {
            let entry = find(&roster, &name)?;
            let tried = channels.try_out(&host, entry).await;
            tried.map_err(|error| format!("{name} cannot start: {error}"))?;
            channels.set_switch(entry, Switch::On)?;
            if entry.is_bundled() && entry.settings.senders().next().is_none() {
                let remedy = format!("set allowed_senders under [channels.{name}] in config.toml");
                writeln!(
                    io::stderr(),
                    "warning: it answers nobody until you {remedy}"
                )?;
            }
            say(format_args!("{name} is on"))
        }
        Command::Disable { name } => {
            channels.set_switch(find(&roster, &name)?, Switch::Off)?;
            say(format_args!("{name} is off"))
        }
    }
}

fn find<'a>(roster: &'a Roster, name: &str) -> Result<&'a Entry, String> {
    let mut entries = roster.entries.iter();
    entries.find(|entry| entry.name() == name).ok_or_else(|| {
        let known = listed(roster.entries.iter().map(Entry::name));
        format!("there is no channel {name:?}; the channels are: {known}")
    })
}

fn describe(entry: &Entry) -> String {
    let Entry { spec, settings, .. } = entry;
    format!(
        "{:<10} {:<4} {:<8} senders: {}; capabilities: {}",
        spec.name.escape_debug().to_string(),
        entry.switch.as_str(),
        spec.source,
        listed(settings.senders()),
        listed(settings.capabilities.iter().map(String::as_str)),
    )
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    match Vec::from_iter(names).as_slice() {
        [] => "none".into(),
        names => names.join(", "),
    }
}
