//! Why a step failed, in the user's language.

use actions::is_destructive;
use conversation::context::revealed;
use leptos::prelude::*;
use session::ToolError;
use workflow::{
    refusal::Refusal,
    target::{Miss, Target},
};

use crate::words;

pub fn problem(text: String) -> AnyView {
    view! { <p class="notice error" role="alert">{text}</p> }.into_any()
}

pub fn explain(error: &ToolError) -> String {
    match error {
        ToolError::Control(target, Miss::Missing) => words::target_missing(&in_context(target)),
        ToolError::Control(target, Miss::Ambiguous(count)) => {
            words::target_ambiguous(*count, &in_context(target))
        }
        ToolError::Tab(url, Miss::Missing) => words::tab_missing(url),
        ToolError::Tab(url, Miss::Ambiguous(count)) => words::tab_ambiguous(*count, url),
        ToolError::Refused(refusal) => refused(refusal),
        ToolError::OtherSite(site) => words::other_site(site.as_str()),
        ToolError::Ticked(target) => words::ticked_already(&name_of(target)),
        ToolError::RowUnknown(target, row) => words::row_unknown(&name_of(target), &revealed(row)),
        ToolError::Unanswered(target) => words::click_unanswered(&name_of(target)),
        ToolError::Declined => words::step_declined().into(),
        other => other.to_string(),
    }
}

fn refused(refusal: &Refusal) -> String {
    let (cause, said) = match refusal {
        Refusal::Asked(question) => return words::page_asked(&revealed(question)),
        Refusal::Said(said) => (String::new(), said),
        Refusal::Field { name, message } => (words::field_refused(&revealed(name)), message),
        Refusal::Status { status: 0, words } => (words::site_silent().into(), words),
        Refusal::Status { status, words } => (words::site_failed(*status), words),
    };
    match said.is_empty() {
        true => cause,
        false => (format!("{cause} {}", words::page_said(&revealed(said))).trim()).to_owned(),
    }
}

pub fn name_of(target: &Target) -> String {
    match target.name.as_str() {
        "" => words::unnamed(&target.role),
        name => match name
            .strip_prefix("{{inputs.")
            .and_then(|it| it.strip_suffix("}}"))
        {
            Some(input) => words::value_of_input(&revealed(input)),
            None => words::quoted(&revealed(name)),
        },
    }
}

/// With its row or section, where that is what tells it.
pub fn in_context(target: &Target) -> String {
    match !target.unique || is_destructive(&target.name) {
        true => with_context(target),
        false => name_of(target),
    }
}

pub fn with_context(target: &Target) -> String {
    match target.context.as_deref() {
        None | Some("") => name_of(target),
        Some(context) => words::target_within(&name_of(target), context),
    }
}
