//! What the model is told beside a question: the time, the page, and what the station will not say.

use conversation::{context::Item, hint::Hint, rewrite, turn::Turn};
use js_sys::{Array, Date, Intl, Object, Reflect};
use leptos::prelude::*;
use protocol::Extra;

use super::{
    entry::{Body, Question},
    state::Chat,
};
use crate::tools;

const WEEKDAYS: [&str; 7] = [
    "Sunday",
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
];

/// The hint, with the tab's outline in place of its bare address where that can be had.
pub async fn text(chat: Chat, question: &Question, turn: &ArcRwSignal<Turn>) -> String {
    let mut items = question.sent_along.clone();
    if let Some(tab) = items
        .iter_mut()
        .find(|item| matches!(item, Item::CurrentTab(_)))
        && let Some(look) = tools::session().look(&chat.caller()).await
    {
        turn.write_untracked().answer.first_look = Some(look.clone());
        *tab = look.into();
    }
    if !chat.link.announces(Extra::Verbatim) && rewrite::predict(&question.text).is_some() {
        items.push(Item::ExactMessage(question.text.clone()));
    }
    let entries = chat.entries.read_untracked();
    let turns = entries.iter().filter_map(|entry| match &entry.body {
        Body::Answer(turn) => Some(turn.read_untracked()),
        _ => None,
    });
    let turns: Vec<_> = turns.collect();
    let unguided = (!chat.link.announces(Extra::Guidance))
        .then(|| turns.iter().map(|turn| &turn.answer).collect());
    Hint {
        unguided,
        now: now(),
        items: &items,
        files: chat.caller().attached_names(),
        resumes: question.resumes.as_deref(),
    }
    .text()
}

fn now() -> String {
    let now = Date::new_0();
    let options = Intl::DateTimeFormat::new(&Array::new(), &Object::new()).resolved_options();
    let zone = Reflect::get(&options, &"timeZone".into())
        .ok()
        .and_then(|zone| zone.as_string());
    format!(
        "It is {} {}-{:02}-{:02} {:02}:{:02} in the user's time zone, {}.",
        WEEKDAYS[now.get_day() as usize % 7],
        now.get_full_year(),
        now.get_month() + 1,
        now.get_date(),
        now.get_hours(),
        now.get_minutes(),
        zone.as_deref().unwrap_or("UTC"),
    )
}
