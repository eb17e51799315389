//! The command line. Each command takes what it knows; whatever is left is a mistake.

use std::path::PathBuf;

use crate::error::{Context, Result, fail};

pub struct Args(Vec<String>);

impl Args {
    pub fn from_command_line() -> Self {
        let words = std::env::args_os().skip(1);
        Self(words.map(|word| word.to_string_lossy().into()).collect())
    }

    pub fn command(&mut self) -> Option<String> {
        if self.flag("--help") || self.flag("-h") || self.0.is_empty() {
            return None;
        }
        Some(self.0.remove(0))
    }

    pub fn flag(&mut self, name: &str) -> bool {
        let before = self.0.len();
        self.0.retain(|word| word != name);
        self.0.len() < before
    }

    /// Takes `--name VALUE` or `--name=VALUE`.
    pub fn value(&mut self, name: &str) -> Result<Option<String>> {
        let is_it = |word: &String| word.split('=').next() == Some(name);
        let Some(at) = self.0.iter().position(is_it) else {
            return Ok(None);
        };
        let value = match self.0.remove(at).split_once('=') {
            Some((_, value)) => value.to_owned(),
            None if self.0.get(at).is_some_and(|it| !it.starts_with("--")) => self.0.remove(at),
            None => String::new(),
        };
        if value.is_empty() {
            return fail(format!("`{name}` needs a value"));
        }
        Ok(Some(value))
    }

    /// Takes a path, relative to where the user is and not to the project.
    pub fn path(&mut self, name: &str) -> Result<Option<PathBuf>> {
        let absolute = |path| std::path::absolute(path).context(name);
        self.value(name)?.map(absolute).transpose()
    }

    /// Takes the first word that is not an option. Options with values must be taken first.
    pub fn word(&mut self) -> Option<String> {
        let at = self.0.iter().position(|word| !word.starts_with('-'))?;
        Some(self.0.remove(at))
    }

    pub fn rest(self) -> Vec<String> {
        self.0
    }

    pub fn finish(self) -> Result {
        match self.0.first() {
            Some(word) => fail(format!("`{word}` is not understood here; see `./x help`")),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn args(line: &str) -> Args {
        Args(line.split(' ').map(String::from).collect())
    }

    #[test]
    fn a_value_follows_a_space_or_an_equals_sign() {
        let mut args = args("--model-url=http://host/v1?a=b --model small");
        assert_eq!(args.value("--model").unwrap().unwrap(), "small");
        let url = args.value("--model-url").unwrap();
        assert_eq!(url.unwrap(), "http://host/v1?a=b");
        assert!(args.finish().is_ok());
    }

    #[test]
    fn the_next_option_is_not_taken_for_a_missing_value() {
        assert!(args("--port --yes").value("--port").is_err());
    }

    #[test]
    fn a_misspelt_option_is_named() {
        let error = args("--dve").finish().unwrap_err();
        assert!(error.to_string().contains("--dve"));
    }
}
