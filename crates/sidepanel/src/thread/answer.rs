//! One answer. A streaming one and a stored one are drawn by the same code.

use conversation::{
    recording::is_recordable,
    turn::{Ending, Turn},
};
use leptos::prelude::*;
use ui::{Glyph, Icon, IconButton};

use super::{
    artifacts::Artifacts,
    copy::CopyButton,
    ending::{self, notice_words},
    plan::PlanView,
    steps::Steps,
};
use crate::{
    chat::{rewind::Redo, state::Chat},
    prose, words,
    workflows::{repair, save::SaveAsWorkflow},
};

/// What of a turn decides which parts of the view exist.
#[derive(Clone, PartialEq)]
struct Shape {
    has_reasoning: bool,
    has_steps: bool,
    has_text: bool,
    notices: usize,
    ending: Option<Ending>,
}

#[component]
pub fn AnswerView(
    chat: Chat,
    key: u64,
    turn: ArcRwSignal<Turn>,
    is_last: Memo<bool>,
) -> impl IntoView {
    let turn = ReadSignal::from(turn.read_only());
    let shape = Memo::new(move |_| {
        let turn = turn.read();
        Shape {
            has_reasoning: !turn.answer.reasoning.trim().is_empty(),
            has_steps: !turn.answer.steps.is_empty(),
            has_text: !turn.answer.text.is_empty(),
            notices: turn.notices.len(),
            ending: turn.ending().cloned(),
        }
    });
    let (has_reasoning, has_steps) = (
        Memo::new(move |_| shape.read().has_reasoning),
        Memo::new(move |_| shape.read().has_steps),
    );
    let text = prose::live(is_last.into(), move |view| {
        let turn = turn.read();
        match turn.ending() {
            Some(_) => view.finish(&turn.answer.text),
            None => view.update(&turn.answer.text),
        }
    });
    let can_save = Memo::new(move |_| {
        shape.read().ending == Some(Ending::Finished)
            && !turn.read_untracked().is_resumed
            && is_recordable(&turn.read_untracked().answer)
    });
    let save = move || match can_save.get().then(|| repair::handed_to(chat, key))? {
        Some(handed) => repair::offer(chat, handed, turn),
        None => Some(view! { <SaveAsWorkflow chat turn /> }.into_any()),
    };
    let foot = move || {
        let Shape {
            ending, has_text, ..
        } = shape.get();
        let notices = turn
            .read_untracked()
            .notices
            .iter()
            .map(|notice| {
                view! { <p class="notice warning small" role="status">{notice_words(notice)}</p> }
            })
            .collect_view();
        let Some(ending) = ending else {
            return (
                notices,
                view! { <span class="working" role="img" aria-label=words::status_answering /> },
            )
                .into_any();
        };
        let regenerate = (is_last.get() && !ending::offers_retry(&ending)).then(|| view! {
            <IconButton glyph=Glyph::RETRY label=words::regenerate on_click=move |_| { chat.redo(Redo::Regenerate); chat.focus.notify(); } />
        });
        let copy = has_text.then(
            || view! { <CopyButton text=move || turn.read_untracked().answer.text.clone() /> },
        );
        let tokens = Some(turn.read_untracked().answer.tokens).filter(|it| *it > 0).map(|tokens| {
            let count = String::from(js_sys::Number::from(tokens as f64).to_locale_string("en"));
            view! { <span class="tokens" title=words::tokens_detail>{words::tokens(&count)}</span> }
        });
        (
            notices,
            ending::show(chat, &ending, is_last.get()),
            view! { <div class="tools">{copy}{regenerate}{tokens}</div> },
        )
            .into_any()
    };
    view! {
        <article class="entry answer" aria-label=words::agent aria-busy=move || shape.read().ending.is_none().then_some("true")>
            {move || has_reasoning.get().then(|| view! { <Reasoning turn /> })}
            {move || has_steps.get().then(|| view! { <PlanView turn /><Steps turn /> })}
            {text}
            {move || has_steps.get().then(|| view! { <Artifacts chat turn is_last /> })}
            {save}
            {foot}
        </article>
    }
}

#[component]
fn Reasoning(turn: ReadSignal<Turn>) -> impl IntoView {
    let reasoning = Memo::new(move |_| turn.read().answer.reasoning.len());
    let text = move || {
        reasoning.get();
        turn.read_untracked().answer.reasoning.trim().to_owned()
    };
    view! {
        <details class="step">
            <summary><Icon glyph=Glyph::CHEVRON />{words::reasoning}</summary>
            <p class="reasoning">{text}</p>
        </details>
    }
}
