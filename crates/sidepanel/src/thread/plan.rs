//! The plan of a long task, and how far the agent has got with it.

use conversation::turn::Turn;
use leptos::prelude::*;
use ui::{Glyph, Icon};

use crate::words;

#[component]
pub fn PlanView(turn: ReadSignal<Turn>) -> impl IntoView {
    let changes = Memo::new(move |_| turn.read().step_changes());
    let plan = Memo::new(move |_| {
        changes.get();
        turn.read_untracked().answer.plan()
    });
    let has_plan = Memo::new(move |_| plan.read().is_some());
    let progress = move || {
        plan.get()
            .map(|plan| words::plan_progress(plan.done(), plan.steps.len()))
    };
    let items = move || {
        let plan = plan.get()?;
        let done = plan.done();
        let item = move |(at, text): (usize, String)| {
            let mark = (at < done).then(|| view! { <Icon glyph=Glyph::CHECK /> });
            view! { <li class:done={at < done} aria-current=(at == done).then_some("step")><span class="plan-mark">{mark}</span>{text}</li> }
        };
        Some(plan.steps.into_iter().enumerate().map(item).collect_view())
    };
    move || {
        has_plan.get().then(|| {
            view! {
                <details class="step plan" open>
                    <summary><Icon glyph=Glyph::CHEVRON />{progress}</summary>
                    <ol>{items}</ol>
                </details>
            }
        })
    }
}
