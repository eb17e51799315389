//! What the model is told beside a question: the time, the page, and what the station will not say.

use bridge::chat::{
    context::{self, Item, Page},
    resumption::recap,
    rewrite,
};
use js_sys::{Array, Date, Intl, Object, Reflect};
use leptos::prelude::*;
use protocol::Extra;

use super::{Body, Chat, Question};

const WEEKDAYS: [&str; 7] = [
    "Sunday",
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
];

/// The question's context, with the tab's outline in place of its bare address where that can be had.
pub async fn items(chat: Chat, question: &Question) -> Vec<Item> {
    let mut items = question.sent_along.clone();
    if let Some(tab) = items
        .iter_mut()
        .find(|item| matches!(item, Item::CurrentTab(_)))
        && let Some(look) = chat.agent.get_value().look(&chat).await
    {
        *tab = outline(look);
    }
    if !chat.link.announces(Extra::Verbatim) && rewrite::predict(&question.text).is_some() {
        items.push(Item::ExactMessage(question.text.clone()));
    }
    items
}

pub fn outline(look: page::Look) -> Item {
    Item::Outline {
        page: Page {
            url: look.url,
            title: look.title,
        },
        elements: look.elements,
        next_cursor: look.next_cursor,
    }
}

/// What changes least comes first, for the sake of the model server's cache.
pub fn text(chat: Chat, question: &Question, items: &[Item]) -> String {
    let mut parts = Vec::new();
    if !chat.link.announces(Extra::Guidance) {
        parts.push(guidance::BROWSING.to_owned());
        parts.extend(earlier_steps(chat).map(|steps| context::earlier_steps(&steps)));
    }
    parts.push(now());
    parts.extend(context::hint(items));
    parts.extend(question.resumes.as_deref().map(context::resuming));
    parts.join("\n\n")
}

fn earlier_steps(chat: Chat) -> Option<String> {
    let entries = chat.entries.read_untracked();
    let turns = entries.iter().filter_map(|entry| match &entry.body {
        Body::Answer(turn) => Some(turn.read_untracked()),
        _ => None,
    });
    recap(turns.collect::<Vec<_>>().iter().map(|turn| &turn.answer))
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
