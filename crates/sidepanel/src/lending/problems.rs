//! The notice above the composer that says which plugins are not on offer, and why.

use conversation::context::clip;
use leptos::prelude::*;
use session::lending::PluginProblem;
use ui::{Glyph, IconButton};

use super::offer::Lending;
use crate::words;

const ERROR_LENGTH: usize = 2_000;

#[component]
pub fn PluginProblems(lending: Lending, focus: Trigger) -> impl IntoView {
    let shown = Memo::new(move |_| {
        let mut problems = lending.problems.get();
        problems.retain(|problem| !lending.dismissed.read().contains(problem));
        problems
    });
    let dismiss = move |_| {
        lending.dismissed.set(lending.problems.get_untracked());
        focus.notify();
    };
    move || {
        let problems = shown.get();
        let is_error = problems
            .iter()
            .any(|it| matches!(it, PluginProblem::Broken { .. }));
        (!problems.is_empty()).then(|| view! {
            <div class="notice note small" class:error=is_error class:warning=!is_error>
                <div class="plugin-problems" role=if is_error { "alert" } else { "status" } tabindex="0">
                    {problems.iter().map(|problem| view! { <p>{sentence(problem)}</p> }).collect_view()}
                </div>
                <IconButton glyph=Glyph::CLOSE label=words::dismiss on_click=dismiss />
            </div>
        })
    }
}

fn sentence(problem: &PluginProblem) -> String {
    match problem {
        PluginProblem::Down(station) => words::lender_down(station),
        PluginProblem::NoLender => words::no_lender().into(),
        PluginProblem::Broken { plugin, error } => {
            words::plugin_broken(plugin, &clip(error, ERROR_LENGTH))
        }
        PluginProblem::Server { name, cause } => {
            words::server_unready(name, &clip(cause, ERROR_LENGTH))
        }
        PluginProblem::Hindered(cause) => clip(cause, ERROR_LENGTH),
    }
}
