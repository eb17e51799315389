//! The command line. Each command takes what it knows; whatever is left is a mistake.

use crate::error::{Result, fail};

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
