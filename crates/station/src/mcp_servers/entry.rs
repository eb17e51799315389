//! One server's entry, in the spellings that READMEs and editors use.

use std::path::{Path, PathBuf};
use std::time::Duration;

use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;

use super::Setting;
use super::variables::{Secrets, Variables};
use crate::secret::Secret;

const URL_KEYS: [&str; 3] = ["url", "serverUrl", "httpUrl"];
const NAME_CHARS: usize = 64;

#[derive(Clone, PartialEq)]
pub enum Entry {
    Usable(Box<Plan>),
    /// With the reason, if the entry does not say so itself.
    Off(Option<&'static str>),
    Mistaken(String),
}

#[derive(Clone, PartialEq)]
pub struct Plan {
    pub reach: Reach,
    pub call_limit: Duration,
    pub secrets: Secrets,
}

#[derive(Clone, PartialEq)]
pub enum Reach {
    Program(Program),
    Remote(Remote),
}

#[derive(Clone, PartialEq)]
pub struct Program {
    pub command: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    pub folder: Option<PathBuf>,
}

#[derive(Clone, PartialEq)]
pub struct Remote {
    pub url: Url,
    pub headers: HeaderMap,
    pub oauth: OAuth,
}

#[derive(Clone, PartialEq)]
pub struct OAuth {
    pub client_id: Option<String>,
    pub client_secret: Option<Secret>,
    pub client_metadata_url: Option<String>,
    pub callback_port: u16,
    pub scopes: Vec<String>,
    pub allows_private_addresses: bool,
}

pub fn is_entry(value: &Value) -> bool {
    let is_given = |key: &&str| value[*key].is_string() || value[*key].is_array();
    URL_KEYS.iter().chain(&["command"]).any(is_given)
}

/// What says which server an entry is. Its keys can change without making it another.
pub fn identity(entry: &Value) -> String {
    let keys = URL_KEYS.iter().chain(&["command", "args", "cwd"]);
    Value::from_iter(keys.map(|key| entry[*key].clone())).to_string()
}

/// For one that is about to be written. Its variables need be set only where the station runs.
pub fn check(name: &str, entry: &Value, setting: &Setting) -> Result<(), String> {
    let mut reader = Reader::new(entry, setting);
    match reader.plan(name, setting) {
        Err(_) if reader.variables.missing.is_some() => Ok(()),
        planned => planned.map(drop),
    }
}

impl Entry {
    /// `folder` is where a program runs unless its entry says otherwise.
    pub fn read(name: &str, entry: &Value, folder: Option<&Path>, setting: &Setting) -> Self {
        let says = |key: &str, answer: bool| {
            scalar(&entry[key]).is_some_and(|it| it.eq_ignore_ascii_case(&answer.to_string()))
        };
        if says("disabled", true) || says("enabled", false) {
            return Self::Off(None);
        }
        let mut reader = Reader::new(entry, setting);
        let planned = reader.plan(name, setting);
        let mut plan = match (reader.variables.missing, planned) {
            (Some(cause), _) | (_, Err(cause)) => return Self::Mistaken(cause),
            (None, Ok(plan)) => plan,
        };
        if let Reach::Program(program) = &mut plan.reach {
            if Path::new(&program.command)
                .file_stem()
                .is_some_and(|it| it == "bridge-station")
            {
                return Self::Off(Some("it is this station itself"));
            }
            let named = program
                .folder
                .take()
                .map(|it| folder.unwrap_or(&setting.data).join(it));
            program.folder = named.or(folder.map(PathBuf::from));
        }
        Self::Usable(Box::new(plan))
    }
}

impl Plan {
    /// For a listing.
    pub fn place(&self) -> String {
        match &self.reach {
            Reach::Program(program) => self.secrets.hide_in(&program.command),
            Reach::Remote(remote) => remote.url.origin().ascii_serialization(),
        }
    }
}

struct Reader<'a> {
    entry: &'a Value,
    variables: Variables<'a>,
}

impl<'a> Reader<'a> {
    fn new(entry: &'a Value, setting: &'a Setting) -> Self {
        let variables = Variables {
            config: &setting.plugins,
            secrets: Secrets::default(),
            missing: None,
        };
        Self { entry, variables }
    }

    fn plan(&mut self, name: &str, setting: &Setting) -> Result<Plan, String> {
        if name.trim().is_empty()
            || name.chars().count() > NAME_CHARS
            || name.contains(char::is_control)
        {
            return Err(format!(
                "its name must be one line of 1 to {NAME_CHARS} characters"
            ));
        }
        let entry = self.entry;
        if let Some(key) = ["envFile", "headersHelper"]
            .iter()
            .find(|key| !entry[**key].is_null())
        {
            return Err(format!(
                "{key:?} is not supported; write the values in the entry, or ${{NAME}} for a variable"
            ));
        }
        let is_given = |key: &&str| !entry[*key].is_null() && entry[*key] != "";
        let reach = match (is_given(&"command"), URL_KEYS.into_iter().find(is_given)) {
            (true, None) => Reach::Program(self.program()?),
            (false, Some(key)) => Reach::Remote(self.remote(key)?),
            (true, Some(key)) => {
                return Err(format!("it has both \"command\" and {key:?}; keep one"));
            }
            (false, None) => {
                return Err("it must be an object with a \"command\" or a \"url\"".into());
            }
        };
        let seconds = number::<f64>(entry, "timeoutSeconds")?;
        let call_limit = match seconds {
            None => setting.call_limit,
            Some(seconds @ 0.001..=86_400.0) => Duration::from_secs_f64(seconds),
            Some(_) => return Err("\"timeoutSeconds\" must be above 0, and at most a day".into()),
        };
        Ok(Plan {
            reach,
            call_limit,
            secrets: self.variables.secrets.clone(),
        })
    }

    fn program(&mut self) -> Result<Program, String> {
        let entry = self.entry;
        let mut words = match &entry["command"] {
            // Some editors take a whole command line here.
            Value::String(line)
                if entry["args"].as_array().is_none_or(Vec::is_empty)
                    && line.trim().contains(' ')
                    && !Path::new(line).exists() =>
            {
                self.words("command")?
            }
            Value::String(command) => vec![self.variables.expand_path(command.trim())],
            _ => self.words("command")?,
        }
        .into_iter();
        let command = words.next().ok_or("its \"command\" is empty")?;
        let args = Vec::from_iter(words.chain(self.words("args")?));
        let named = |flag: &str| {
            ["key", "token", "secret", "password", "header"]
                .iter()
                .any(|it| flag.to_lowercase().contains(it))
        };
        for (before, arg) in [&command].into_iter().chain(&args).zip(&args) {
            let password = Url::parse(arg)
                .ok()
                .and_then(|url| url.password().map(str::to_owned));
            let assigned = arg
                .split_once('=')
                .filter(|(flag, _)| named(flag))
                .map(|it| it.1);
            let given = (before.starts_with('-') && !before.contains('=') && named(before))
                .then_some(&**arg);
            for secret in [password.as_deref(), assigned, given].into_iter().flatten() {
                self.variables.secrets.note(secret);
            }
        }
        let env = [self.pairs("env")?, self.pairs("environment")?].concat();
        if let Some((name, _)) = env
            .iter()
            .find(|(name, _)| name.is_empty() || name.contains('='))
        {
            let start = name.split('=').next().unwrap_or_default();
            return Err(format!(
                "\"env\" has a name that is empty or holds \"=\", beginning {start:?}"
            ));
        }
        let folder = text(entry, "cwd")?.map(|it| self.variables.expand_path(&it).into());
        Ok(Program {
            command,
            args,
            env,
            folder,
        })
    }

    fn remote(&mut self, key: &str) -> Result<Remote, String> {
        let address = self
            .variables
            .expand(&text(self.entry, key)?.unwrap_or_default());
        let url = Url::parse(address.trim())
            .ok()
            .filter(|it| matches!(it.scheme(), "http" | "https"));
        let url = url.ok_or(format!(
            "its {key:?} must be an address that begins with https:// or http://"
        ))?;
        let in_query = url.query().into_iter().flat_map(|it| it.split(['&', '=']));
        // Some services put the key in the path.
        let in_path = url.path().split('/').filter(|part| part.len() >= 16);
        for part in in_query.chain(in_path).chain(url.password()) {
            self.variables.secrets.note(part);
        }
        let mut headers = HeaderMap::new();
        for (name, value) in self.pairs("headers")? {
            let (Ok(header), Ok(mut value)) = (
                HeaderName::try_from(name.trim()),
                HeaderValue::try_from(value.trim()),
            ) else {
                let start = name.split([':', ' ']).next().unwrap_or_default();
                return Err(format!(
                    "its header {start:?} has a character that HTTP does not allow"
                ));
            };
            value.set_sensitive(true);
            headers.insert(header, value);
        }
        Ok(Remote {
            url,
            headers,
            oauth: self.oauth()?,
        })
    }

    fn oauth(&mut self) -> Result<OAuth, String> {
        let oauth = &self.entry["oauth"];
        let mut field =
            |key| Ok::<_, String>(text(oauth, key)?.map(|it| self.variables.expand(&it)));
        let (client_id, secret) = (field("clientId")?, field("clientSecret")?);
        let client_metadata_url = field("clientMetadataUrl")?;
        secret.iter().for_each(|it| self.variables.secrets.note(it));
        Ok(OAuth {
            client_id,
            client_secret: secret.map(Secret::new),
            client_metadata_url,
            callback_port: number(oauth, "callbackPort")?.unwrap_or(0),
            scopes: list(oauth, "scopes")?,
            allows_private_addresses: oauth["allowPrivateAddresses"] == true,
        })
    }

    fn words(&mut self, key: &str) -> Result<Vec<String>, String> {
        let words = list(self.entry, key)?;
        Ok(words
            .iter()
            .map(|it| self.variables.expand_path(it))
            .collect())
    }

    fn pairs(&mut self, key: &str) -> Result<Vec<(String, String)>, String> {
        let mut pairs = Vec::new();
        if !self.entry[key].is_null() {
            let fields = self.entry[key].as_object();
            for name in fields
                .ok_or(format!("its {key:?} must be an object of names and values"))?
                .keys()
            {
                if let Some(value) = text(&self.entry[key], name)? {
                    let value = self.variables.expand(&value);
                    self.variables.secrets.note(&value);
                    pairs.push((name.clone(), value));
                }
            }
        }
        Ok(pairs)
    }
}

/// People leave the quotes off a port or a switch.
fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn text(object: &Value, key: &str) -> Result<Option<String>, String> {
    match &object[key] {
        Value::Null => Ok(None),
        value => scalar(value)
            .map(Some)
            .ok_or(format!("its {key:?} must be text")),
    }
}

fn number<T: std::str::FromStr>(object: &Value, key: &str) -> Result<Option<T>, String> {
    let parsed = text(object, key)?.map(|it| it.trim().parse());
    parsed
        .transpose()
        .map_err(|_| format!("its {key:?} is not a number that fits"))
}

/// A list, or one text that is split as a shell would.
fn list(object: &Value, key: &str) -> Result<Vec<String>, String> {
    let words = match &object[key] {
        Value::Null => Some(Vec::new()),
        Value::Array(items) => items.iter().map(scalar).collect(),
        Value::String(line) => shlex::split(line),
        _ => None,
    };
    words.ok_or(format!("its {key:?} must be a list of texts"))
}
