//! A step's failure. Nothing recovers from one by its kind, so it is only the words to print.

use std::fmt::{self, Display};

#[derive(Debug)]
pub struct Error(String);

pub type Result<T = ()> = std::result::Result<T, Error>;

pub fn fail<T>(message: impl Into<String>) -> Result<T> {
    Err(Error(message.into()))
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

pub trait Context<T> {
    /// Puts what was being attempted in front of the cause.
    fn context(self, attempt: impl Display) -> Result<T>;
}

impl<T, E: Display> Context<T> for std::result::Result<T, E> {
    fn context(self, attempt: impl Display) -> Result<T> {
        self.map_err(|cause| Error(format!("{attempt}: {cause}")))
    }
}

impl<T> Context<T> for Option<T> {
    fn context(self, attempt: impl Display) -> Result<T> {
        self.ok_or_else(|| Error(attempt.to_string()))
    }
}
