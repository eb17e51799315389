//! Picks and reads the file whose rows a workflow runs for.

use actions::Host;
use client::settings::RUNS;
use js_sys::{JsString, Uint8Array};
use leptos::{html, prelude::*};
use page::{file_text, tabs};
use wasm_bindgen_futures::JsFuture;
use workflow::{
    Workflow,
    batch::Batch,
    table::{self, MAX_BYTES, MAX_ROWS, TableError},
};

use crate::{
    chat::{
        entry::{Rows, WorkflowRun},
        state::Chat,
    },
    words,
};

#[component]
pub fn PickRows(chat: Chat, run: WorkflowRun, error: RwSignal<Option<String>>) -> impl IntoView {
    let (clicks, run) = (RwSignal::new(0), StoredValue::new(run));
    let picked = move |event| {
        let files = event_target::<web_sys::HtmlInputElement>(&event).files();
        let (Some(file), run) = (files.and_then(|it| it.get(0)), run.get_value()) else {
            return;
        };
        chat.tasks.spawn(async move {
            let rows = read(file, &run.workflow).await;
            error.try_set(rows.clone().err());
            clicks.try_set(0);
            if let Ok(rows) = rows {
                run.progress.set(Default::default());
                run.rows.set(Some(rows));
            }
        });
    };
    // Only there while it is used, since the composer's is the panel's one file input.
    let picker = move || {
        (clicks.get() > 0).then(|| {
            let input = NodeRef::<html::Input>::new();
            input.on_load(|input| input.click());
            view! { <input type="file" accept=".csv,.tsv,.txt" hidden node_ref=input on:change=picked on:cancel=move |_: web_sys::Event| clicks.set(0) /> }.into_any()
        })
    };
    view! {
        <button type="button" class="button quiet small muted" disabled=move || chat.is_running() on:click=move |_| *clicks.write() += 1>{words::pick_rows}</button>
        {picker}
    }
}

async fn read(file: web_sys::File, workflow: &Workflow) -> Result<Rows, String> {
    let name = file.name();
    let refused = |error| words::in_file(&name, &explain(error, workflow));
    // UTF-16 takes twice the bytes.
    if file.size() > (2 * MAX_BYTES) as f64 {
        return Err(refused(TableError::TooLarge));
    }
    let buffer =
        (JsFuture::from(file.array_buffer()).await).map_err(|_| words::file_unreadable(&name))?;
    let text = file_text::of(&Uint8Array::new(&buffer).to_vec(), MAX_BYTES).await;
    let text = text.map_err(|_| words::in_file(&name, words::not_csv()))?;
    // macOS writes an accent apart from its letter, which no page's own text would match.
    let text = String::from(JsString::from(text).normalize("NFC"));
    let table = table::read(&text, workflow.inputs()).map_err(refused)?;
    let mut batch = Batch::new(name, first_page(workflow).await, table);
    let mut began = js_sys::Date::now() as u64;
    // The two become one run, or going on with each would repeat the rows that both have left.
    let joined = RUNS.update(|kept| {
        let earlier = kept.iter_mut().rev().find_map(|run| {
            let is_own = run.workflow.command() == workflow.command();
            Some((
                run.began,
                run.batch
                    .as_mut()
                    .filter(|it| is_own && it.file == batch.file)?,
            ))
        });
        if let Some((since, earlier)) = earlier.filter(|(_, it)| batch.go_on_from(it)) {
            (began, *earlier) = (since, batch.clone());
        }
    });
    (joined.await).map_err(|fault| ui::errors::explain(&client::browser_fault(fault)))?;
    Ok(Rows {
        began,
        batch,
        under_way: None,
    })
}

/// The one that it was recorded on, or else the one of its site that is open.
async fn first_page(workflow: &Workflow) -> Option<String> {
    if !workflow.begins_in_place() {
        return None;
    } else if let Some(start) = workflow.start_page() {
        return Some(start.to_owned());
    }
    let (front, open) = futures::join!(tabs::active_tab(), tabs::open_tabs());
    let home = workflow.home();
    let mut all = front.iter().chain(&open);
    let at_home = all.find(|tab| home.is_some() && Host::of_url(&tab.url) == home);
    at_home.or(front.as_ref()).map(|tab| tab.url.clone())
}

fn explain(error: TableError, workflow: &Workflow) -> String {
    match error {
        TableError::TooLarge | TableError::TooManyRows => {
            words::rows_too_many(MAX_ROWS, MAX_BYTES >> 20)
        }
        TableError::NoHeader => {
            let open = workflow.inputs().iter().filter(|it| !it.secret);
            words::rows_no_header(
                &Vec::from_iter(open.map(|it| words::quoted(it.label()))).join(words::comma()),
            )
        }
        TableError::NoRows => words::rows_none().into(),
        TableError::RepeatedColumn(column) => words::column_repeated(&column),
        TableError::SecretColumn(column) => words::column_secret(&column),
        TableError::Total { line } => words::row_total(line),
        TableError::OpenQuote { line } => words::row_open_quote(line),
        TableError::Ragged {
            line,
            found,
            expected,
        } => words::row_ragged(line, found, expected),
        TableError::Blank { line, column } => words::row_blank(line, &column),
        TableError::Invalid {
            line,
            column,
            value,
        } => words::row_invalid(line, &column, &actions::outline::clip(&value, 80)),
    }
}
