//! `${NAME}` in an entry, and keeping what an entry holds out of messages.

use std::cmp::Reverse;
use std::env;
use std::path::Path;

use plugins::Config;

use crate::secret::Secret;

/// A shorter value, such as `1` or `debug`, is no key, and hiding it would garble a message.
const SECRET_CHARS: usize = 6;

/// The values of one server that may be keys.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Secrets(Vec<Secret>);

impl Secrets {
    /// Its lines too, and its last word, as after `Bearer`. A path is what an error is often about.
    pub fn note(&mut self, value: &str) {
        if Path::new(value).is_absolute() && Path::new(value).exists() {
            return;
        }
        let parts = [value]
            .into_iter()
            .chain(value.lines())
            .chain(value.split_whitespace().last());
        let parts = parts.filter(|part| part.len() >= SECRET_CHARS);
        self.0.extend(parts.map(Secret::new));
    }

    pub fn hide_in(&self, text: &str) -> String {
        let hide = |text: String, secret: &Secret| text.replace(secret.expose(), "[secret]");
        let mut present = Vec::from_iter(self.0.iter().filter(|it| text.contains(it.expose())));
        present.sort_by_key(|it| Reverse(it.expose().len()));
        present.into_iter().fold(text.to_owned(), hide)
    }
}

pub struct Variables<'a> {
    pub config: &'a Config,
    pub secrets: Secrets,
    /// What is said of the first one that had no value.
    pub missing: Option<String>,
}

impl Variables<'_> {
    pub fn expand(&mut self, text: &str) -> String {
        let (mut expanded, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once("${")
            && let Some((reference, after)) = after.split_once('}')
        {
            expanded += before;
            match self.value_of(reference) {
                Ok(value) => expanded += &value,
                Err(cause) => _ = self.missing.get_or_insert(cause),
            }
            rest = after;
        }
        expanded + rest
    }

    /// No shell stands between an entry and its program to do this.
    pub fn expand_path(&mut self, text: &str) -> String {
        match text
            .strip_prefix('~')
            .filter(|rest| rest.is_empty() || rest.starts_with('/'))
        {
            Some(rest) => self.expand(&format!("${{userHome}}{rest}")),
            None => self.expand(text),
        }
    }

    fn value_of(&mut self, reference: &str) -> Result<String, String> {
        let shown = |path: &Path| path.to_string_lossy().into_owned();
        let (name, fallback) = reference
            .split_once(":-")
            .map_or((reference, None), |(name, it)| (name, Some(it)));
        let name = name.strip_prefix("env:").unwrap_or(name);
        match name {
            "workspaceFolder" | "workspaceRoot" => Ok(shown(&self.config.project)),
            "userHome" => (self.config.home.as_deref().map(shown))
                .ok_or("this account has no home folder".into()),
            "/" | "pathSeparator" => Ok(std::path::MAIN_SEPARATOR.into()),
            _ if name.starts_with("input:") => Err(format!(
                "only VS Code can ask for ${{{name}}}; put the value there, or ${{NAME}} for a variable"
            )),
            // Such as a template in a script that is passed with `-e`.
            _ if name.is_empty()
                || name.contains(|c: char| !c.is_ascii_alphanumeric() && c != '_') =>
            {
                Ok(format!("${{{reference}}}"))
            }
            _ if name.to_ascii_uppercase().starts_with("BRIDGE_") => Err(format!(
                "{name} is the station's own variable, and is given to no server"
            )),
            _ => match (env::var(name), fallback) {
                (Ok(value), _) if !value.is_empty() || fallback.is_none() => {
                    if !matches!(name, "HOME" | "USER" | "PATH" | "PWD") {
                        self.secrets.note(&value);
                    }
                    Ok(value)
                }
                (_, Some(fallback)) => Ok(fallback.to_owned()),
                _ => Err(format!(
                    "the variable {name} is not set in the station's environment"
                )),
            },
        }
    }
}
