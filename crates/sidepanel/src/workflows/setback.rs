use std::fmt;

use page::ActionError;
use workflow::target::{Miss, Target};

use crate::words;

/// Why a step failed. `Display` is a sentence for the model.
#[derive(Debug, Clone, PartialEq)]
pub enum Setback {
    Control(Target, Miss),
    /// The tab at this address.
    Tab(String, Miss),
    Declined,
    Failed(String),
}

impl Setback {
    pub fn words(&self) -> String {
        match self {
            Self::Control(target, Miss::Missing) => words::target_missing(&in_context(target)),
            Self::Control(target, Miss::Ambiguous(count)) => {
                words::target_ambiguous(*count, &in_context(target))
            }
            Self::Tab(url, Miss::Missing) => words::tab_missing(url),
            Self::Tab(url, Miss::Ambiguous(count)) => words::tab_ambiguous(*count, url),
            Self::Declined => words::step_declined().into(),
            Self::Failed(cause) => cause.clone(),
        }
    }
}

pub fn name_of(target: &Target) -> String {
    match target.name.as_str() {
        "" => words::unnamed(&target.role),
        name => words::quoted(&bridge::chat::context::revealed(name)),
    }
}

fn in_context(target: &Target) -> String {
    match target.context.as_deref() {
        Some(context) if !context.is_empty() && !target.unique => {
            words::target_within(&name_of(target), context)
        }
        _ => name_of(target),
    }
}

impl fmt::Display for Setback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Control(target, Miss::Missing) => write!(f, "The page has no {target}."),
            Self::Control(target, Miss::Ambiguous(count)) => {
                write!(
                    f,
                    "The page has {count} controls that could be the {target}."
                )
            }
            Self::Tab(url, Miss::Missing) => write!(f, "No tab is open at {url}."),
            Self::Tab(url, Miss::Ambiguous(count)) => write!(f, "{count} tabs are open at {url}."),
            Self::Declined => ActionError::Declined.fmt(f),
            Self::Failed(cause) => f.write_str(cause),
        }
    }
}

impl From<ActionError> for Setback {
    fn from(error: ActionError) -> Self {
        match error {
            ActionError::Declined => Self::Declined,
            error => Self::Failed(error.to_string()),
        }
    }
}
