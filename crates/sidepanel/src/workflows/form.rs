//! The form that asks for a workflow's inputs.

use leptos::{ev, html, prelude::*};
use session::Stage;
use wasm_bindgen::JsCast;
use workflow::{
    Input, Kind,
    replay::{first_text, given},
};

use super::{failure::problem, row_file::PickRows, row_list::row_list};
use crate::{
    chat::{
        entry::{Rows, WorkflowRun},
        replay::Replay,
        state::Chat,
    },
    words,
};

#[component]
pub fn InputForm(chat: Chat, run: WorkflowRun, stage: Memo<Stage>) -> impl IntoView {
    let inputs = run.workflow.inputs();
    let texts: Vec<_> = inputs
        .iter()
        .map(|input| RwSignal::new(first_text(input, &run.inputs.read_untracked())))
        .collect();
    let rows = RwSignal::from(run.rows.clone());
    let file = Memo::new(move |_| {
        let values = |it: &Rows| Vec::from_iter(it.batch.rows.iter().map(|row| row.values.clone()));
        rows.read().as_ref().map(values)
    });
    let waiting = Memo::new(move |_| rows.read().as_ref().map(|it| it.batch.waiting()));
    let (own, own_texts) = (run.clone(), texts.clone());
    // A file's rows take the place of the fields that it has columns for.
    let fields = move || {
        file.track();
        let batch = rows.get_untracked().map(|it| it.batch);
        let is_asked =
            |it: &(&Input, _)| (batch.iter()).all(|batch| !batch.columns.contains(&it.0.name));
        let asked = own
            .workflow
            .inputs()
            .iter()
            .zip(&own_texts)
            .filter(is_asked);
        let asked = Vec::from_iter(asked.map(|(input, text)| field(input, *text)));
        let caption = (batch.is_some() && !asked.is_empty())
            .then(|| view! { <p class="muted small">{words::for_every_row}</p> });
        (
            batch.map(|batch| row_list(chat, own.clone(), batch)),
            caption,
            asked,
        )
    };
    let error = RwSignal::new(None);
    let pick = (inputs.iter().any(|it| !it.secret))
        .then(|| view! { <PickRows chat run=run.clone() error /> });

    let form = NodeRef::<html::Form>::new();
    if !inputs.is_empty() && stage.get_untracked() == Stage::Ready {
        // A frame later, because sending gives the focus to the composer on the next one.
        form.on_load(|form| request_animation_frame(move || focus_first_field(&form)));
    }
    let is_new = move || matches!(*stage.read(), Stage::Ready | Stage::Refused(_));
    let is_open =
        move || file.read().is_some() || !matches!(*stage.read(), Stage::Running | Stage::Finished);
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let inputs = given(
            run.workflow.inputs(),
            texts.iter().map(RwSignal::get_untracked).collect(),
        );
        error.set(None);
        let of_first_row = (rows.read_untracked().as_ref())
            .filter(|it| !it.batch.rows.is_empty())
            .map(|it| it.batch.inputs(0, &run.workflow, &inputs));
        match run
            .workflow
            .start(of_first_row.as_ref().unwrap_or(&inputs), |_| true)
        {
            Ok(_) => {
                chat.replay(Replay {
                    run: run.clone(),
                    inputs,
                    done: Vec::new(),
                });
                chat.focus.notify();
            }
            Err(cause) => run.progress.write().stage = Stage::Refused(cause),
        }
    };
    view! {
        <form class="stack" node_ref=form hidden=move || !is_open() autocomplete="off" on:submit=submit>
            {fields}
            {move || error.get().map(problem)}
            <div class="row">
                <button class="button" class:primary=is_new hidden=move || waiting.get() == Some(0) disabled=move || chat.is_running()>
                    {move || match waiting.get() {
                        Some(1) => words::run_one_row().into(),
                        Some(count) => words::run_rows(count),
                        None if is_new() => words::run().into(),
                        None => words::run_again().to_owned(),
                    }}
                </button>
                <span hidden=move || file.read().is_some()>{pick}</span>
            </div>
        </form>
    }
}

fn focus_first_field(form: &web_sys::HtmlFormElement) {
    if let Ok(Some(field)) = form.query_selector("input, textarea") {
        drop(field.unchecked_into::<web_sys::HtmlElement>().focus());
    }
}

fn field(input: &Input, text: RwSignal<String>) -> AnyView {
    let (required, name) = (input.required, input.label().to_owned());
    if input.kind == Kind::Boolean {
        let toggle = move |event| text.set(event_target_checked(&event).to_string());
        return view! {
            <label class="workflow-choice">
                <input type="checkbox" prop:checked=move || *text.read() == "true" on:change=toggle />
                <span>{name}</span>
            </label>
        }
        .into_any();
    }
    let label = if required || input.default.is_some() {
        name
    } else {
        words::optional(&name)
    };
    let edit = move |event| text.set(event_target_value(&event));
    // A one-line field would drop the line breaks.
    let is_long =
        text.read_untracked().contains('\n') || matches!(input.kind, Kind::Array | Kind::Object);
    let control = if is_long && !input.secret {
        view! { <textarea rows="3" required=required prop:value=text on:input=edit /> }.into_any()
    } else {
        let kind = if input.secret { "password" } else { "text" };
        view! { <input type=kind required=required prop:value=text on:input=edit /> }.into_any()
    };
    view! { <label class="field">{label}{control}</label> }.into_any()
}
