//! The rows of a file, each with what became of it.

use actions::sheet::file_name;
use leptos::prelude::*;
use ui::{Glyph, IconButton};
use workflow::{
    Workflow,
    batch::{Batch, RowState},
};

use super::{
    long_text::long_text,
    step_list::{Mark, sign},
};
use crate::{
    chat::{
        entry::{Rows, WorkflowRun},
        state::Chat,
    },
    note::Note,
    words,
};

pub fn row_list(chat: Chat, run: WorkflowRun, batch: Batch) -> AnyView {
    let (rows, run) = (RwSignal::from(run.rows.clone()), StoredValue::new(run));
    let row = |(at, row): (usize, &workflow::batch::Row)| {
        let state = Memo::new(move |_| {
            let rows = rows.read();
            let rows = rows.as_ref().filter(|it| it.under_way != Some(at))?;
            Some(rows.batch.rows.get(at)?.state.clone())
        });
        let line = row.line;
        let values = Vec::from_iter(
            row.values
                .iter()
                .map(|it| if it.is_empty() { "–" } else { it }),
        );
        let mark = move || {
            let mark = match state.get() {
                None => Mark::Running,
                Some(RowState::Waiting) => Mark::Waiting,
                Some(RowState::Unsure) => Mark::Uncertain,
                Some(RowState::Done(_)) => Mark::Done(String::new()),
                Some(RowState::Failed(_)) => Mark::NotDone,
            };
            sign(&mark, line)
        };
        let again = move |_| {
            let run = run.get_value();
            chat.tasks.spawn(async move {
                let set = run.set_row(at, RowState::Waiting).await;
                chat.note.set(set.err().map(Note::Error));
            });
        };
        let result = move || {
            let state = state.get()?;
            let may_repeat = matches!(state, RowState::Unsure | RowState::Failed(_));
            let text = Some(result_of(&state)).filter(|it| !it.is_empty());
            let text = text.map(|it| {
                long_text(it, |it| {
                    view! { <p class="workflow-more">{it}</p> }.into_any()
                })
            });
            let again = may_repeat.then(|| view! {
                <div class="workflow-more"><button type="button" class="button small" disabled=move || chat.is_running() on:click=again>{words::row_again}</button></div>
            });
            Some((text, again))
        };
        view! { <li>{mark}<span class="truncate">{values.join(" · ")}</span>{result}</li> }
    };
    let save = move |_| {
        let Some(Rows { batch, .. }) = rows.get_untracked() else {
            return;
        };
        let workflow = run.read_value().workflow.clone();
        chat.tasks.spawn(async move {
            let name = file_name(&format!("{} results", workflow.command()));
            if let Err(error) = page::saving::save_csv(&name, &results(&workflow, &batch)).await {
                let cause = ui::errors::explain(&client::browser_fault(error));
                chat.note.set(Some(Note::Error(cause)));
            }
        });
    };
    let has_begun =
        move || (rows.read().as_ref()).is_some_and(|it| it.batch.waiting() < it.batch.rows.len());
    let was_carried_over = RwSignal::new(batch.waiting() < batch.rows.len());
    let start_over = move |_| {
        was_carried_over.set(false);
        if let Some(rows) = rows.write().as_mut() {
            rows.began = js_sys::Date::now() as u64;
            (rows.batch.rows.iter_mut()).for_each(|row| row.state = RowState::Waiting);
        }
    };
    let remark = |text: String| view! { <p class="muted small">{text}</p> };
    let ignored = (!batch.ignored.is_empty())
        .then(|| remark(words::columns_ignored(&batch.ignored.join(words::comma()))));
    view! {
        <div class="workflow-file">
            <strong class="truncate">{batch.file.clone()}</strong>
            <span hidden=move || !has_begun()><IconButton glyph=Glyph::DOWNLOAD label=words::save_results on_click=save /></span>
            <span hidden=move || chat.is_running()><IconButton glyph=Glyph::CLOSE label=words::remove_rows on_click=move |_| rows.set(None) /></span>
        </div>
        {batch.page.as_deref().map(|page| remark(words::rows_begin_at(&actions::outline::address_within(page, 120))))}
        {ignored}
        <ol class="workflow-steps workflow-rows small" tabindex="0" aria-label=words::file_rows>
            {batch.rows.iter().enumerate().map(row).collect_view()}
        </ol>
        <p class="muted small" hidden=move || !was_carried_over.get() || !has_begun() || chat.is_running()>
            {words::rows_ran_before}" "
            <button type="button" class="button small" on:click=start_over>{words::start_over}</button>
        </p>
    }
    .into_any()
}

fn result_of(state: &RowState) -> String {
    match state {
        RowState::Waiting => String::new(),
        RowState::Unsure => words::row_unsure().into(),
        RowState::Done(text) | RowState::Failed(text) => text.clone(),
    }
}

fn results(workflow: &Workflow, batch: &Batch) -> Vec<Vec<String>> {
    let label = |name: &String| {
        let input = workflow.inputs().iter().find(|it| it.name == *name);
        input.map_or(name.as_str(), |it| it.label()).to_owned()
    };
    let own = [
        words::column_line(),
        words::column_status(),
        words::column_result(),
    ];
    let header = batch.columns.iter().map(label).chain(own.map(String::from));
    let rows = batch.rows.iter().map(|row| {
        let status = match row.state {
            RowState::Waiting => words::row_waiting(),
            RowState::Unsure => words::may_have_happened(),
            RowState::Done(_) => words::step_done(),
            RowState::Failed(_) => words::row_failed(),
        };
        let own = [
            row.line.to_string(),
            status.to_owned(),
            result_of(&row.state),
        ];
        row.values.iter().cloned().chain(own).collect()
    });
    [header.collect()].into_iter().chain(rows).collect()
}
