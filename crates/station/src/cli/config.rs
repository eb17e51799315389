//! `config`.

use std::io::Write;

use clap::Args;
use serde_json::json;

use super::{Folders, Outcome, Overrides, say};
use crate::config::{EXAMPLE, FILE_NAME};
use crate::model::ModelUrl;
use crate::private;

#[derive(Args)]
pub struct Options {
    /// Print {data, port, model_url, model} as JSON, with null for what is unset, and any context_tokens
    #[arg(long)]
    json: bool,
    /// Write a documented config.toml into the data folder, unless there is one, with the flags given
    #[arg(long, conflicts_with = "json")]
    init: bool,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(folders: &Folders, options: Options) -> Outcome {
    let data = folders.data()?;
    let file = data.join(FILE_NAME);
    if options.init {
        let text = example_with(options.overrides)?;
        let written = private::create_dir(&data)
            .and_then(|()| private::create_file(&file)?.write_all(text.as_bytes()));
        written.map_err(|error| format!("cannot write {}: {error}", file.display()))?;
        return say(file.display());
    }
    let settings = folders.settings(options.overrides)?;
    let (port, model) = (settings.port(), settings.model);
    let url = model.url.as_ref().map(|url| url.to_string());
    if options.json {
        let mut shown = json!({"data": data.to_string_lossy(), "port": port, "model_url": url, "model": model.name});
        if let Some(size) = model.context_tokens {
            shown["context_tokens"] = json!(size);
        }
        return say(shown);
    }
    let unset = "(not set)";
    let missing = if file.exists() {
        ""
    } else {
        " (none yet; `config --init` writes one)"
    };
    say(format_args!("data       {}", data.display()))?;
    say(format_args!("config     {}{missing}", file.display()))?;
    say(format_args!("port       {port}"))?;
    if let Some(public) = settings.public_url {
        say(format_args!("public url {public}"))?;
    }
    if let Some(database) = settings.database_url {
        say(format_args!("database   {database}"))?;
    }
    say(format_args!(
        "model url  {}",
        url.as_deref().unwrap_or(unset)
    ))?;
    say(format_args!(
        "model      {}",
        model.name.as_deref().unwrap_or(unset)
    ))?;
    say(format_args!(
        "model key  {}",
        model.key().map_or(unset, |_| "(set)")
    ))
}

/// The documented file, with each flag in place of its setting's example.
fn example_with(
    Overrides {
        port,
        listen,
        public_url,
        model,
    }: Overrides,
) -> Outcome<String> {
    if let Some(url) = &model.model_url {
        url.parse::<ModelUrl>()?;
    }
    let given = [
        ("port", port.map(|port| toml::Value::Integer(port.into()))),
        ("listen", listen.map(|it| it.to_string().into())),
        ("public_url", public_url.map(|it| it.to_string().into())),
        ("url", model.model_url.map(toml::Value::String)),
        ("name", model.model.map(toml::Value::String)),
    ];
    let fill = |line: &str| {
        let setting = given.iter().find_map(|(key, value)| {
            let value = value.as_ref()?;
            (line.starts_with(&format!("# {key} = "))).then(|| format!("{key} = {value}"))
        });
        setting.unwrap_or_else(|| line.to_owned()) + "\n"
    };
    Ok(EXAMPLE.lines().map(fill).collect())
}
