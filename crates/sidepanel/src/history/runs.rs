//! The workflows that the user has run. They are the extension's own, whichever station is active.

use client::settings::RUNS;
use leptos::prelude::*;
use ui::{Glyph, IconButton};
use workflow::history::{Ending, KeptRun};

use super::row::when;
use crate::{link::Link, words};

const AT_FIRST: usize = 3;

#[component]
pub fn Runs(link: Link, query: RwSignal<String>) -> impl IntoView {
    let (runs, most) = (ui::setting::follow(RUNS), RwSignal::new(AT_FIRST));
    move || {
        let query = query.read().to_lowercase();
        let mut found = runs.get();
        found.retain(|run| title(run).to_lowercase().contains(&query));
        let more = (found.len() > most.get()).then(|| view! {
            <button class="button quiet small" on:click=move |_| most.set(usize::MAX)>{words::all_runs}</button>
        });
        let rows = found.iter().rev().take(most.get());
        (!found.is_empty()).then(|| {
            view! {
                <section class="workflow-runs" aria-label=words::workflow_runs>
                    <h2 class="muted small">{words::workflow_runs}</h2>
                    <ul class="list">{rows.map(|run| row(link, run.clone())).collect_view()}</ul>
                    {more}
                </section>
            }
        })
    }
}

fn title(run: &KeptRun) -> String {
    let values = match &run.batch {
        Some(batch) => vec![batch.file.as_str()],
        None => run.inputs.values().filter_map(|it| it.as_str()).collect(),
    };
    let command = format!("/{}", run.workflow.command());
    Vec::from_iter([command.as_str()].into_iter().chain(values)).join(" ")
}

fn row(link: Link, run: KeptRun) -> AnyView {
    let ending = match (&run.batch, &run.ending) {
        (Some(batch), _) => words::rows_done(batch.done(), batch.rows.len()),
        (_, Ending::Finished) => words::run_finished().into(),
        _ => words::steps_done(run.results.len(), run.workflow.0.steps().len()),
    };
    let (began, name) = (run.began, title(&run));
    let detail = format!("{ending} · {}", when(&(began as f64).into()));
    let delete = move |_| {
        let deleted = RUNS.update(move |list| list.retain(|it| it.began != began));
        link.tasks.spawn(async { drop(deleted.await) });
    };
    view! {
        <li class="list-row">
            <button class="list-item" on:click=move |_| link.past_run.set(Some(run.clone()))>
                <span class="truncate">{name}</span>
                <span class="muted small">{detail}</span>
            </button>
            <IconButton glyph=Glyph::TRASH label=words::delete_run on_click=delete />
        </li>
    }
    .into_any()
}
