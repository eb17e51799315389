//! The form that asks for a workflow's inputs.

use conversation::outbox::Phase;
use leptos::{ev, html, prelude::*};
use session::Stage;
use wasm_bindgen::JsCast;
use workflow::{
    Input, Kind,
    replay::{first_text, given},
};

use crate::{
    chat::{entry::WorkflowRun, replay::Replay, state::Chat},
    words,
};

#[component]
pub fn InputForm(
    chat: Chat,
    run: WorkflowRun,
    stage: Memo<Stage>,
    first_input: String,
) -> impl IntoView {
    let inputs = run.workflow.inputs();
    let texts: Vec<_> = inputs
        .iter()
        .map(|input| RwSignal::new(first_text(input)))
        .collect();
    if let Some(first) = texts.first().filter(|_| !first_input.is_empty()) {
        first.set(first_input);
    }
    let fields = inputs
        .iter()
        .zip(&texts)
        .map(|(input, text)| field(input, *text))
        .collect_view();

    let form = NodeRef::<html::Form>::new();
    if !inputs.is_empty() {
        // A frame later, because sending gives the focus to the composer on the next one.
        form.on_load(|form| request_animation_frame(move || focus_first_field(&form)));
    }
    let is_open = move || matches!(*stage.read(), Stage::Ready | Stage::Refused(_));
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let inputs = given(
            run.workflow.inputs(),
            texts.iter().map(RwSignal::get_untracked).collect(),
        );
        match run.workflow.start(&inputs, |_| true) {
            Ok(_) => {
                chat.replay(Replay {
                    run: run.clone(),
                    inputs,
                });
                chat.focus.notify();
            }
            Err(error) => run.progress.write().stage = Stage::Refused(error),
        }
    };
    view! {
        <form class="stack" node_ref=form hidden=move || !is_open() autocomplete="off" on:submit=submit>
            {fields}
            <div>
                <button class="button primary" disabled=move || chat.phase.get() != Phase::Idle>{words::run}</button>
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
    let name = if input.description.is_empty() {
        &input.name
    } else {
        &input.description
    };
    let (required, name) = (input.required, name.clone());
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
