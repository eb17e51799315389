//! A schedule's runs, in words.

use leptos::prelude::*;
use schedule::{Cause, Outcome, Run};
use serde_json::json;

use super::words;

pub fn moment(at: i64) -> String {
    let style = chrome::json::to_js(
        &json!({ "dateStyle": "medium", "timeStyle": "short", "hourCycle": "h23" }),
    );
    let date = js_sys::Date::new(&(at as f64).into());
    (date.to_locale_string(ui::locale::get().tag(), &style.unwrap_or_default())).into()
}

pub fn headline(run: &Run) -> String {
    let outcome = match &run.outcome {
        Outcome::Running => words::running().into(),
        Outcome::Finished { .. } => words::finished().into(),
        Outcome::Failed { cause } => words::failed(&explain(cause)),
        Outcome::Missed { count: 1 } => words::missed().into(),
        Outcome::Missed { count } => words::missed_many(*count),
        Outcome::Skipped => words::skipped().into(),
        Outcome::CutShort => words::cut_short().into(),
        Outcome::Stopped => words::stopped().into(),
    };
    let undelivered = run
        .undelivered
        .as_ref()
        .map(|it| words::undelivered(&explain(it)));
    format!(
        "{} · {outcome}{}",
        moment(run.at),
        undelivered.unwrap_or_default()
    )
}

pub fn line(run: &Run) -> AnyView {
    let result = match &run.outcome {
        Outcome::Finished { result } => Some(view! { <p class="muted">{result.clone()}</p> }),
        _ => None,
    };
    view! { <li>{headline(run)}{result}</li> }.into_any()
}

pub fn explain(cause: &Cause) -> String {
    match cause {
        Cause::WorkflowGone => words::workflow_gone().into(),
        Cause::NeedsSecret => words::needs_secret().into(),
        Cause::NoStartPage => words::no_start_page().into(),
        Cause::StationDown => words::station_down().into(),
        Cause::SignedOut => words::signed_out().into(),
        Cause::NoAnswer => words::no_answer().into(),
        Cause::Step { number, words } => words::at_step(*number, words),
        Cause::Other { words } => words.clone(),
    }
}
