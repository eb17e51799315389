//! What the model is told beside a question: the time, the page, and what the station will not say.

use client::settings::INSTRUCTIONS;
use conversation::{context::Item, hint::Hint, rewrite, turn::Turn};
use extension_state::instructions::{self, Instruction};
use leptos::prelude::*;
use protocol::Extra;

use super::{
    entry::{Body, Question},
    state::Chat,
};
use crate::tools;

/// The hint, with the tab's outline in place of its bare address where that can be had.
pub async fn text(chat: Chat, question: &Question, turn: &ArcRwSignal<Turn>) -> String {
    let instructions = standing(chat, question).await;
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
        instructions: Vec::from_iter(instructions.into_iter().map(|it| (it.site, it.text))),
        now: client::clock::in_words(),
        items: &items,
        files: chat.caller().attached_names(),
        resumes: question.resumes.as_deref(),
    }
    .text()
}

/// They are the user's own words, and so as free to go to a site as the question is.
async fn standing(chat: Chat, question: &Question) -> Vec<Instruction> {
    let all = INSTRUCTIONS.get().await;
    let front = match question
        .tab
        .filter(|_| all.iter().any(|it| it.site.is_some()))
    {
        Some(tab) => chrome::tabs::get(tab.0).await.ok(),
        None => None,
    };
    let attached = question
        .sent_along
        .iter()
        .filter_map(|item| Some(item.site_text()?.0));
    let urls = Vec::from_iter(front.iter().map(|tab| tab.url.as_str()).chain(attached));
    let message = question.resumes.as_deref().unwrap_or(&question.text);
    let found = instructions::for_turn(all, &urls, message);
    (chat.caller()).note(|known| found.iter().for_each(|it| known.user_said(&it.text)));
    found
}
