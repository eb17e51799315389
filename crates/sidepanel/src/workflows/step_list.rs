//! A workflow's steps in plain words, each with how far it has come.

use actions::{Action, is_browser_action};
use conversation::context::one_line;
use leptos::prelude::*;
use ui::{Glyph, Icon};
use workflow::{
    Step,
    target::{CHECKED, slots},
};

use super::{
    failure::{in_context, name_of},
    long_text::long_text,
};
use crate::{action_words::attempt, words};

const LINE_LENGTH: usize = 120;

#[derive(Clone, PartialEq)]
pub enum Mark {
    Waiting,
    Running,
    Done(String),
    NotDone,
    Uncertain,
}

pub fn step_list(
    steps: &[Step],
    mark_of: impl Fn(usize) -> Mark + Copy + Send + Sync + 'static,
) -> AnyView {
    let row = |(at, step): (usize, &Step)| {
        let mark = Memo::new(move |_| mark_of(at));
        let own = step.clone();
        let result = move || {
            let Mark::Done(content) = mark.get() else {
                return None;
            };
            let verbatim =
                |text| view! { <pre class="verbatim" tabindex="0">{text}</pre> }.into_any();
            Some(long_text(own.shown_result(&content)?, verbatim))
        };
        view! {
            <li aria-current=move || (mark.get() == Mark::Running).then_some("step")>
                {move || sign(&mark.get(), at + 1)}
                <span>{sentence(step)}</span>
                {result}
            </li>
        }
    };
    let rows = steps.iter().enumerate().map(row).collect_view();
    view! { <ol class="workflow-steps small" aria-label=words::steps>{rows}</ol> }.into_any()
}

pub fn sign(mark: &Mark, number: usize) -> AnyView {
    let (class, label, picture) = match mark {
        Mark::Waiting => return view! { <span class="workflow-mark">{number}</span> }.into_any(),
        Mark::Running => (
            "workflow-mark",
            words::step_running(),
            view! { <span class="spinner" /> }.into_any(),
        ),
        Mark::Done(_) => (
            "workflow-mark done",
            words::step_done(),
            view! { <Icon glyph=Glyph::CHECK /> }.into_any(),
        ),
        Mark::Uncertain => (
            "workflow-mark failed",
            words::may_have_happened(),
            view! { <Icon glyph=Glyph::ALERT /> }.into_any(),
        ),
        Mark::NotDone => (
            "workflow-mark failed",
            words::not_done(),
            view! { <Icon glyph=Glyph::CLOSE /> }.into_any(),
        ),
    };
    view! { <span class=class role="img" aria-label=label>{picture}</span> }.into_any()
}

pub fn sentence(
    Step {
        capability, input, ..
    }: &Step,
) -> String {
    let slots = slots(input).unwrap_or_default();
    let names: Vec<_> = slots.iter().map(|slot| name_of(&slot.target)).collect();
    let sentence = match (Action::named(capability), &names[..]) {
        (Some(Action::Click), [name]) => match input[CHECKED].as_bool() {
            Some(true) => words::tick_box(name),
            Some(false) => words::untick_box(name),
            None => words::ask_click(&in_context(&slots[0].target)),
        },
        (Some(Action::Type), [name]) => words::ask_type(name),
        (Some(Action::Select), [name]) => words::ask_select(name),
        (Some(Action::Drag), [name, to]) => words::ask_drag(name, to),
        (Some(Action::FillForm), [_, ..]) => words::fill_fields(&names.join(words::comma())),
        _ if is_browser_action(capability) => {
            let mut details = ["url", "key", "to"].into_iter();
            match details.find_map(|field| input[field].as_str()) {
                Some(detail) => words::step_with(&attempt(capability), detail),
                None => attempt(capability),
            }
        }
        _ => attempt(capability),
    };
    match input["accept_dialog"].is_null() {
        true => one_line(&sentence, LINE_LENGTH),
        false => words::and_accept(&one_line(&sentence, LINE_LENGTH)),
    }
}
