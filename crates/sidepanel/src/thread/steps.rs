//! A run of tool calls, as a short list of plain steps that open to show their detail.

use conversation::{
    answer::{Step, StepState},
    context::clip,
    turn::Turn,
};
use leptos::prelude::*;
use serde_json::Value;
use ui::{Glyph, Icon};

use crate::{action_words::sentence, words};

const SHOWN_AT_FIRST: usize = 6;
/// A result can be megabytes long; the model has all of it.
const DETAIL_LENGTH: usize = 10_000;

#[component]
pub fn Steps(turn: ReadSignal<Turn>) -> impl IntoView {
    let changes = Memo::new(move |_| turn.read().step_changes());
    let count = Memo::new(move |_| turn.read().answer.steps.len());
    let all = RwSignal::new(false);
    let first = Memo::new(move |_| {
        if all.get() {
            0
        } else {
            count.get().saturating_sub(SHOWN_AT_FIRST)
        }
    });

    let row = move |at: usize| {
        let open = RwSignal::new(false);
        let with = move |show: fn(&Step) -> AnyView| {
            changes.get();
            turn.read_untracked().answer.steps.get(at).map(show)
        };
        let toggled = move |event| {
            _ = open.try_set(event_target::<web_sys::HtmlDetailsElement>(&event).open())
        };
        view! {
            <li>
                <details class="step" on:toggle=toggled>
                    <summary>{move || with(summary)}</summary>
                    {move || open.get().then(|| with(detail))}
                </details>
            </li>
        }
    };
    view! {
        <ol class="steps" aria-label=words::steps>
            <Show when=move || first.get() != 0>
                <li>
                    <button class="button quiet small muted" on:click=move |_| all.set(true)>
                        {move || words::earlier_steps(first.get())}
                    </button>
                </li>
            </Show>
            <For each=move || first.get()..count.get() key=|at| *at children=row />
        </ol>
    }
}

fn summary(step: &Step) -> AnyView {
    let (mark, outcome) = match step.state {
        StepState::Running => (view! { <span class="spinner" /> }.into_any(), None),
        StepState::Done(_) => (view! { <Icon glyph=Glyph::CHECK /> }.into_any(), None),
        StepState::Uncertain(_) => (
            view! { <Icon glyph=Glyph::ALERT /> }.into_any(),
            Some(words::may_have_happened()),
        ),
        StepState::Failed(_) | StepState::Abandoned => (
            view! { <Icon glyph=Glyph::CLOSE /> }.into_any(),
            Some(words::not_done()),
        ),
    };
    let outcome = outcome.map(|outcome| view! { " "<span class="step-outcome">{outcome}</span> });
    view! { {mark}<span>{sentence(step)}{outcome}</span> }.into_any()
}

fn detail(step: &Step) -> AnyView {
    let json = |value: &Value| clip(&format!("{value:#}").replace("\\n", "\n"), DETAIL_LENGTH);
    let result = match &step.state {
        StepState::Done(output) => Some(json(output)),
        StepState::Failed(error) | StepState::Uncertain(Some(error)) => {
            Some(clip(error, DETAIL_LENGTH))
        }
        StepState::Running | StepState::Abandoned | StepState::Uncertain(None) => None,
    };
    view! {
        <div class="step-detail">
            <pre class="verbatim" tabindex="0">{format!("{} {}", step.tool, json(&step.input))}</pre>
            {result.map(|result| view! { <pre class="verbatim" tabindex="0">{result}</pre> })}
        </div>
    }
    .into_any()
}
