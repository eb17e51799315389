//! Why a step failed, in the user's language.

use conversation::context::revealed;
use session::ToolError;
use workflow::target::{Miss, Target};

use crate::words;

pub fn explain(error: &ToolError) -> String {
    match error {
        ToolError::Control(target, Miss::Missing) => words::target_missing(&in_context(target)),
        ToolError::Control(target, Miss::Ambiguous(count)) => {
            words::target_ambiguous(*count, &in_context(target))
        }
        ToolError::Tab(url, Miss::Missing) => words::tab_missing(url),
        ToolError::Tab(url, Miss::Ambiguous(count)) => words::tab_ambiguous(*count, url),
        ToolError::Declined => words::step_declined().into(),
        other => other.to_string(),
    }
}

pub fn name_of(target: &Target) -> String {
    match target.name.as_str() {
        "" => words::unnamed(&target.role),
        name => words::quoted(&revealed(name)),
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
