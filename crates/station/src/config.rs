//! Settings: flags and the environment over `config.toml` over the defaults.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::num::{NonZeroU8, NonZeroU32};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use serde::Deserialize;

use crate::bounded_text;
use crate::channels::ChannelSettings;
use crate::listen::Listen;
use crate::model::{Api, ModelUrl, Temperature};
use crate::plugin_settings::PluginSettings;
use crate::public_url::PublicUrl;
use crate::secret::Secret;
use crate::store::DatabaseUrl;

pub const DEFAULT_PORT: u16 = 3900;
pub const FILE_NAME: &str = "config.toml";
/// The documented file that `config --init` writes.
pub const EXAMPLE: &str = include_str!("../config.example.toml");

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub port: Option<u16>,
    pub listen: Option<Listen>,
    /// Set for a team's station, which a proxy puts on the network.
    pub public_url: Option<PublicUrl>,
    /// How many proxies a request passes on its way in.
    pub proxies: Option<NonZeroU8>,
    /// Unless it is set, the database is the file in the data folder.
    pub database_url: Option<DatabaseUrl>,
    pub access_token_seconds: Option<NonZeroU32>,
    pub model: ModelSettings,
    pub plugins: PluginSettings,
    pub channels: BTreeMap<String, ChannelSettings>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    pub url: Option<ModelUrl>,
    pub name: Option<String>,
    /// The file's key. The one to send is [`Self::key`].
    pub key: Option<Secret>,
    /// The address that `key`, or the lack of one, was given for on screen.
    pub key_for: Option<ModelUrl>,
    #[serde(skip)]
    pub environment_key: Option<Secret>,
    /// The flags and variables in force that say which model it is, or what it is like.
    #[serde(skip)]
    pub overrides: Vec<&'static str>,
    pub api: Option<Api>,
    pub choices: Vec<String>,
    pub context_tokens: Option<NonZeroU32>,
    pub temperature: Option<Temperature>,
    /// Unless it is set, a model's name decides.
    pub small: Option<bool>,
    /// Whether it takes images. Unless it is set, its server is asked.
    pub vision: Option<bool>,
    pub timeout_seconds: Option<NonZeroU32>,
}

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{}, line {line}: {cause}", path.display())]
    Invalid {
        path: PathBuf,
        line: usize,
        cause: String,
    },
    #[error("the environment variable {name} is not valid: {cause}")]
    Environment { name: &'static str, cause: String },
    #[error("this account has no home folder; name a data folder with --data")]
    NoHome,
}

impl Settings {
    /// Reads the file in the `data` folder, if there is one, then applies the environment.
    pub fn load(data: &Path) -> Result<Self, ConfigError> {
        let path = data.join(FILE_NAME);
        let text = match read(&path) {
            Ok(text) => text,
            Err(cause) => return Err(ConfigError::Unreadable { path, cause }),
        };
        let mut settings = Self::parse(&text, path)?;
        let mut port = None;
        from_env(&mut port, "BRIDGE_PORT")?;
        settings.override_port(port);
        let model = &mut settings.model;
        from_env(&mut settings.listen, "BRIDGE_LISTEN")?;
        from_env(&mut settings.public_url, "BRIDGE_PUBLIC_URL")?;
        from_env(&mut settings.proxies, "BRIDGE_PROXIES")?;
        from_env(&mut settings.database_url, "BRIDGE_DATABASE_URL")?;
        from_env(
            &mut settings.access_token_seconds,
            "BRIDGE_ACCESS_TOKEN_SECONDS",
        )?;
        let overrides = &mut model.overrides;
        overrides.extend(from_env(&mut model.url, "BRIDGE_MODEL_URL")?);
        overrides.extend(from_env(&mut model.name, "BRIDGE_MODEL")?);
        overrides.extend(from_env(&mut model.api, "BRIDGE_MODEL_API")?);
        overrides.extend(from_env(
            &mut model.context_tokens,
            "BRIDGE_MODEL_CONTEXT_TOKENS",
        )?);
        overrides.extend(from_env(&mut model.small, "BRIDGE_MODEL_SMALL")?);
        overrides.extend(from_env(&mut model.vision, "BRIDGE_MODEL_VISION")?);
        from_env(&mut model.temperature, "BRIDGE_MODEL_TEMPERATURE")?;
        let mut key = None::<String>;
        from_env(&mut key, "BRIDGE_MODEL_KEY")?;
        model.environment_key = key.map(Secret::new);
        let key = model.key.as_ref().and_then(|key| filled(key.expose()));
        model.key = key.map(Secret::new);
        model.name = model.name.as_deref().and_then(filled);
        let plugins = &mut settings.plugins;
        from_env(&mut plugins.call_seconds, "BRIDGE_PLUGIN_CALL_SECONDS")?;
        from_env(&mut plugins.load_seconds, "BRIDGE_PLUGIN_LOAD_SECONDS")?;
        from_env(&mut plugins.export_folder, "BRIDGE_EXPORT_FOLDER")?;
        Ok(settings)
    }

    fn parse(text: &str, path: PathBuf) -> Result<Self, ConfigError> {
        let text = &straightened(text);
        // The parser's own rendering quotes the line, which may hold the key.
        toml::from_str(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = 1 + text
                .bytes()
                .take(offset)
                .filter(|byte| *byte == b'\n')
                .count();
            ConfigError::Invalid {
                path,
                line,
                cause: error.message().to_owned(),
            }
        })
    }

    pub fn has_secrets(&self) -> bool {
        self.model.key.is_some()
            || self.database_url.is_some()
            || self.channels.values().any(ChannelSettings::has_secrets)
    }

    pub fn port(&self) -> u16 {
        let listed = self.listen.and_then(|listen| listen.port);
        listed.or(self.port).unwrap_or(DEFAULT_PORT)
    }

    pub fn address(&self) -> SocketAddr {
        let ip = self.listen.map(|listen| listen.ip);
        SocketAddr::new(ip.unwrap_or(Ipv4Addr::LOCALHOST.into()), self.port())
    }

    /// Only where whoever connects is at this computer: any other listener needs a public address.
    pub fn pairs(&self) -> bool {
        self.public_url.is_none()
    }

    /// A port from a stronger source takes the place of one in `listen` too.
    pub fn override_port(&mut self, port: Option<u16>) {
        if let (Some(_), Some(listen)) = (port, &mut self.listen) {
            listen.port = None;
        }
        self.port = port.or(self.port);
    }

    pub fn proxies(&self) -> usize {
        self.proxies.map_or(1, NonZeroU8::get).into()
    }

    pub fn access_token_life(&self) -> Duration {
        seconds_or(self.access_token_seconds, 4 * 60 * 60)
    }
}

impl ModelSettings {
    /// The key for `url`. An address that was chosen on screen gets only the key that was given
    /// for it, and that key goes nowhere else, whatever a flag or a variable says later.
    pub fn key(&self) -> Option<&Secret> {
        match &self.key_for {
            None => self.environment_key.as_ref().or(self.key.as_ref()),
            chosen if *chosen == self.url => self.key.as_ref(),
            Some(_) => self.environment_key.as_ref(),
        }
    }

    pub fn timeout(&self) -> Duration {
        seconds_or(self.timeout_seconds, 300)
    }

    /// The models that a turn may pick, the default first; empty when there is no choice.
    pub fn offered(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for name in self.name.iter().chain(&self.choices) {
            if !names.contains(&name.as_str()) {
                names.push(name.as_str());
            }
        }
        if names.len() > 1 { names } else { Vec::new() }
    }
}

/// The text of the settings file, which is empty if there is none.
pub fn read(path: &Path) -> io::Result<String> {
    match fs::File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        file => bounded_text::read(file?, crate::limits::MIB),
    }
}

/// Web pages and TextEdit put these in place of spaces and quotes. No setting can hold them.
pub fn straightened(text: &str) -> String {
    text.replace('\u{a0}', " ").replace(['“', '”'], "\"")
}

/// Where this platform keeps an application's data.
pub fn default_data_folder() -> Result<PathBuf, ConfigError> {
    let (variable, under_home) = match env::consts::OS {
        "macos" => (None, "Library/Application Support"),
        "windows" => (Some("LOCALAPPDATA"), "AppData/Local"),
        _ => (Some("XDG_DATA_HOME"), ".local/share"),
    };
    let named = variable
        .and_then(env::var_os)
        .map(PathBuf::from)
        .filter(|path| path.is_absolute());
    let base = named.or_else(|| Some(env::home_dir()?.join(under_home)));
    Ok(base.ok_or(ConfigError::NoHome)?.join("bridge-station"))
}

fn seconds_or(setting: Option<NonZeroU32>, default: u32) -> Duration {
    Duration::from_secs(setting.map_or(default, NonZeroU32::get).into())
}

fn filled(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// An empty variable counts as unset, as service files and CI often leave them. Gives the name of
/// one that is set.
fn from_env<T>(
    setting: &mut Option<T>,
    name: &'static str,
) -> Result<Option<&'static str>, ConfigError>
where
    T: std::str::FromStr<Err: std::fmt::Display>,
{
    if let Some(text) = env::var_os(name).and_then(|text| filled(&text.to_string_lossy())) {
        let invalid = |error: T::Err| ConfigError::Environment {
            name,
            cause: error.to_string(),
        };
        *setting = Some(text.parse().map_err(invalid)?);
        return Ok(Some(name));
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_setting_in_the_example_file_is_real() {
        let enable = |line: &'static str| {
            line.strip_prefix("# ")
                .filter(|line| line.contains(" = ") || line.starts_with('['))
                .unwrap_or(line)
        };
        let text = EXAMPLE.lines().map(enable).collect::<Vec<_>>().join("\n");
        let enabled = Settings::parse(&text, PathBuf::new()).unwrap();
        let defaults = Settings::default();
        assert_eq!(enabled.model.offered(), ["qwen3:8b", "qwen3:14b"]);
        assert_eq!(enabled.port, Some(defaults.port()));
        assert_eq!(enabled.access_token_life(), defaults.access_token_life());
        assert_eq!(enabled.model.timeout(), defaults.model.timeout());
    }

    #[test]
    fn a_temperature_is_a_number_from_0_to_2() {
        let read = |value| Settings::parse(&format!("[model]\ntemperature = {value}"), "".into());
        assert_eq!(read("1").unwrap().model.temperature, "1.0".parse().ok());
        for wrong in ["-0.1", "7", "nan"] {
            assert!(read(wrong).unwrap_err().to_string().contains("0 to 2"));
        }
    }

    #[test]
    fn typographic_quotes_and_spaces_read_as_plain_ones() {
        let settings = Settings::parse("[model]\nname\u{a0}= “small”", PathBuf::new()).unwrap();
        assert_eq!(settings.model.name.as_deref(), Some("small"));
    }

    #[test]
    fn a_mistake_is_located_without_quoting_the_key() {
        for text in [
            "[model]\nkey = sk-secret",
            "[model]\nkey = \"sk-secret",
            "[model]\napi_key = \"sk-secret\"",
        ] {
            let message = Settings::parse(text, FILE_NAME.into())
                .unwrap_err()
                .to_string();
            assert!(message.starts_with("config.toml, line 2: "), "{message}");
            assert!(!message.contains("sk-secret"), "{message}");
        }
    }
}
