//! The local station, driven through its command line.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;

use serde_json::Value;

use crate::error::{Context, Result};
use crate::interrupt;
use crate::model::{Endpoint, Wish};
use crate::process::{self, Execute};
use crate::project::Profile;
use crate::running::Running;

pub struct Station {
    pub profile: Profile,
    /// In place of the platform's data folder.
    pub data: Option<PathBuf>,
}

/// What the environment and the config file say.
pub struct Config {
    pub data: PathBuf,
    pub port: u16,
    pub model: Wish,
}

/// Where the model's address came from.
#[derive(Clone, Copy)]
pub enum UrlSource {
    /// The station reads it there again: what `config` shows lacks the query, which Azure needs.
    Settings,
    FlagOrDiscovery,
}

impl Config {
    pub fn url_source(&self, flags: &Wish) -> UrlSource {
        match (&flags.url, &self.model.url) {
            (None, Some(_)) => UrlSource::Settings,
            _ => UrlSource::FlagOrDiscovery,
        }
    }

    /// The station's flags for the `model` that these `flags` led to. What its own settings say is
    /// left to them, so that the options page can still change it.
    pub fn model_flags<'a>(&self, flags: &Wish, model: &'a Endpoint) -> Vec<&'a str> {
        let mut passed = Vec::new();
        if matches!(self.url_source(flags), UrlSource::FlagOrDiscovery) {
            passed.extend(["--model-url", &model.url]);
        }
        if self.model.name.as_ref() != Some(&model.name) {
            passed.extend(["--model", &model.name]);
        }
        passed
    }
}

pub struct Serving {
    pub process: Running,
    pub url: String,
}

impl Station {
    fn command(&self, args: &[&str]) -> Command {
        let mut command = process::command(self.profile.station());
        command.args(args);
        if let Some(data) = &self.data {
            command.arg("--data").arg(data);
        }
        command
    }

    pub fn config(&self) -> Result<Config> {
        let printed = self.command(&["config", "--json"]).read()?;
        let config: Value = serde_json::from_str(&printed).context("the station's settings")?;
        let text = |name| config[name].as_str().map(String::from);
        let port = config["port"].as_u64().and_then(|it| it.try_into().ok());
        Ok(Config {
            data: text("data")
                .context("the station named no data folder")?
                .into(),
            port: port.context("the station named no port")?,
            model: Wish {
                url: text("model_url"),
                name: text("model"),
                context_tokens: config["context_tokens"].as_u64(),
            },
        })
    }

    /// The email address of the first account, if there is one.
    pub fn owner(&self, data: &Path) -> Result<Option<String>> {
        if !data.join("station.db").exists() {
            return Ok(None);
        }
        let listed = self.command(&["user", "list"]).read()?;
        Ok(listed.lines().next().map(String::from))
    }

    /// Makes an account and returns its generated password.
    pub fn add_user(&self, email: &str) -> Result<String> {
        let password = generate_password()?;
        self.command(&["user", "add", email, "--password-stdin"])
            .read_after(&password)?;
        Ok(password)
    }

    /// Starts it and waits until it listens.
    pub fn serve(&self, port: u16, model: &Endpoint, flags: &[&str]) -> Result<Serving> {
        let mut serve = self.command(&["serve", "--port", &port.to_string()]);
        serve.args(flags);
        if let Some(size) = model.context_tokens {
            serve.env("BRIDGE_MODEL_CONTEXT_TOKENS", size.to_string());
        }
        let mut process = Running::start(serve.stdout(Stdio::piped()))?;
        let output = process.take_output().context("the station has no output")?;
        let (announce, announced) = mpsc::channel();
        std::thread::spawn(move || {
            for line in BufReader::new(output).lines().map_while(|line| line.ok()) {
                println!("{line}");
                if let Some(url) = line.strip_prefix("listening on ") {
                    let _ = announce.send(url.trim().to_owned());
                }
            }
        });
        let url = interrupt::wait_for(|| process.check().map(|()| announced.try_recv().ok()))?;
        Ok(Serving { process, url })
    }
}

/// 100 bits, in groups that are easy to read out and retype.
fn generate_password() -> Result<String> {
    const LETTERS: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
    let mut bytes = [0; 20];
    getrandom::fill(&mut bytes).context("cannot generate a password")?;
    let letter = |byte: &u8| char::from(LETTERS[usize::from(*byte) % LETTERS.len()]);
    let groups: Vec<String> = bytes
        .chunks(5)
        .map(|it| it.iter().map(letter).collect())
        .collect();
    Ok(groups.join("-"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_from_the_stations_own_settings_is_not_passed_back_to_it() {
        const URL: &str = "https://example.test/v1";
        let wish = |url: Option<&str>| Wish {
            url: url.map(String::from),
            name: None,
            context_tokens: None,
        };
        let model = Endpoint {
            url: URL.into(),
            name: "small".into(),
            context_tokens: None,
        };
        let both = ["--model-url", URL, "--model", "small"];
        for (flag, configured, passed) in [
            (None, Some(URL), &both[2..]),
            (Some(URL), Some(URL), &both),
            (None, None, &both),
        ] {
            let config = Config {
                data: PathBuf::new(),
                port: 0,
                model: wish(configured),
            };
            assert_eq!(config.model_flags(&wish(flag), &model), passed);
        }
    }
}
