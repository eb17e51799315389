//! The mended workflow, under the answer that finished a run which was handed over.

use std::sync::Arc;

use conversation::{context::one_line, recording::record, turn::Turn};
use leptos::prelude::*;
use workflow::{
    Step,
    repair::{Change, HandedOver, Repair},
    replay::first_text,
    target::slots,
};

use super::{
    amending::store,
    failure::{name_of, problem, with_context},
    step_list::sentence,
};
use crate::{
    chat::{entry::Body, state::Chat},
    note::Note,
    words,
};

const VALUE_LENGTH: usize = 80;

/// The run that the answer of this entry was asked to finish.
pub fn handed_to(chat: Chat, key: u64) -> Option<Arc<HandedOver>> {
    let entries = chat.entries.read_untracked();
    let mut before = entries.iter().rev().skip_while(|entry| entry.key != key);
    before.find_map(|entry| match &entry.body {
        Body::Question(question) => Some(question.finishes.clone()),
        _ => None,
    })?
}

pub fn offer(chat: Chat, handed: Arc<HandedOver>, turn: ReadSignal<Turn>) -> Option<AnyView> {
    let Repair {
        mended,
        changes,
        new_inputs,
    } = handed.repair(&record(&turn.read_untracked().answer)?)?;
    let (is_closed, error) = (RwSignal::new(false), RwSignal::new(None));
    let title = words::repair_title(&mended.command());
    let inputs = new_inputs.iter().map(|input| {
        let value = match input.secret {
            true => words::secret_not_saved().into(),
            false => one_line(&first_text(input, &serde_json::Value::Null), VALUE_LENGTH),
        };
        view! { <p class="small">{words::new_input(input.label())}" "<span class="muted">{value}</span></p> }
    });
    let update = move |_| {
        let (handed, mended) = (handed.clone(), mended.clone());
        chat.tasks.spawn(async move {
            let saved = words::workflow_saved(&mended.command());
            match store(&handed.workflow, mended).await {
                Ok(()) => {
                    chat.note.set(Some(Note::Info(saved)));
                    is_closed.try_set(true);
                    chat.focus.notify();
                }
                Err(cause) => _ = error.try_set(Some(cause)),
            }
        });
    };
    Some(view! {
        <section class="card stack workflow" aria-label=title.clone() hidden=is_closed>
            <h2>{title.clone()}</h2>
            <ol class="workflow-steps small" aria-label=words::steps>{changes.iter().map(change).collect_view()}</ol>
            {inputs.collect_view()}
            {move || error.get().map(problem)}
            <div class="row">
                <button class="button primary" on:click=update>{words::update_workflow}</button>
                <button class="button" on:click=move |_| { is_closed.set(true); chat.focus.notify(); }>{words::leave_workflow}</button>
            </div>
        </section>
    }.into_any())
}

fn change((change, step): &(Change, Step)) -> AnyView {
    let (class, sign, label) = match change {
        Change::Kept => return view! { <li><span /><span>{sentence(step)}</span></li> }.into_any(),
        Change::Added => ("added", "+", words::step_added()),
        Change::Removed => ("removed", "−", words::step_removed()),
    };
    // What differs may be only where its control is, or that it accepts a question.
    let text = match &slots(&step.input).unwrap_or_default()[..] {
        [only] => {
            let plain = sentence(step);
            let (name, placed) = (name_of(&only.target), with_context(&only.target));
            if plain.contains(&placed) {
                plain
            } else {
                plain.replacen(&name, &placed, 1)
            }
        }
        _ => sentence(step),
    };
    view! {
        <li class=class>
            <span class="workflow-mark" role="img" aria-label=label>{sign}</span>
            <span>{text}</span>
        </li>
    }
    .into_any()
}
