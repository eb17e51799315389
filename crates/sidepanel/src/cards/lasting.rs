//! The answers that last beyond their card, each with what it covers.

use actions::{Answer, Card, Grant, Place};
use leptos::prelude::*;

use super::guard::Guard;
use crate::words;

pub fn choices(
    card: &Card,
    is_own: bool,
    guard: Guard,
    answer: impl Fn(Answer) + Copy + 'static,
) -> AnyView {
    let choice = |class, label, detail: Option<&'static str>, given| {
        let detail = detail.map(|text| view! { <p class="muted small">{text}</p> });
        view! { <div class="lasting">{guard.button(class, label, move || answer(given))}{detail}</div> }
    };
    let task = card.task.as_ref().map(|place| {
        let detail = match is_own {
            true => words::task_covers(),
            false => words::task_covers_client(),
        };
        let label = words::allow_task(&place.to_string());
        choice(
            "button standing for-task",
            label,
            Some(detail),
            Answer::ForTask,
        )
    });
    let conversation = standing(&card.grants, is_own).map(|(label, detail)| {
        choice(
            "button quiet small standing for-chat",
            label,
            detail,
            Answer::ForConversation,
        )
    });
    (task, conversation).into_any()
}

/// The label of "do not ask again", and what it leaves unsaid.
fn standing(grants: &[Grant], is_own: bool) -> Option<(String, Option<&'static str>)> {
    let place = grants.first()?.place();
    let (name, sources) = (place.to_string(), sources(grants));
    if !grants.iter().any(|it| matches!(it, Grant::Act(_))) {
        let label = if is_own {
            words::allow_carrying
        } else {
            words::allow_client_carrying
        };
        return Some((label(&sources?, &name), None));
    }
    let label = match place {
        _ if !is_own => words::allow_client(&name),
        Place::Site(_) => words::allow_on_site(&name),
        Place::Capability(_) => words::allow_capability(&name),
    };
    let detail = match place {
        Place::Site(_) => words::site_grant_covers(),
        Place::Capability(_) => words::capability_grant_covers(),
    };
    Some(match sources {
        Some(sources) => (words::even_with_text(&label, &sources), Some(detail)),
        None => (label, Some(detail)),
    })
}

/// Where these grants let text be taken from, if they do.
pub fn sources<'a>(grants: impl IntoIterator<Item = &'a Grant>) -> Option<String> {
    let source = |grant: &Grant| match grant {
        Grant::Carry {
            from: Some(host), ..
        } => Some(host.to_string()),
        Grant::Carry { from: None, .. } => Some(words::siteless_sources().into()),
        Grant::Act(_) | Grant::Task(_) => None,
    };
    let sources = Vec::from_iter(grants.into_iter().filter_map(source));
    (!sources.is_empty()).then(|| sources.join(", "))
}
