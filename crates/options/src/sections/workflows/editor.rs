//! The form that changes a saved workflow.

use leptos::{ev, prelude::*};
use ui::{Glyph, Icon};
use workflow::{Draft, FormatError, Workflow, replay::first_text, saved::NameTaken};

use super::{
    fields::{Editing, text_field, tick_box},
    steps::steps,
    words,
};
use crate::{
    controls::{self, autofocus},
    feedback::Feedback,
};

#[component]
pub fn Editor(workflow: Workflow, on_close: impl Fn() + Copy + 'static) -> impl IntoView {
    let first = Draft::of(&workflow);
    let (draft, shape) = (RwSignal::new(first.clone()), Trigger::new());
    let (editing, feedback) = (Editing { draft, shape }, Feedback::default());
    let (command, title) = (workflow.command(), words::editing(&workflow.command()));
    let kept_secret = first.step_with_secret().is_some();
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let draft = draft.get_untracked();
        if let Some(number) = draft.step_with_secret().filter(|_| !kept_secret) {
            return feedback.problem(words::keeps_secret(number));
        }
        let edited = match draft.build() {
            Ok(edited) => edited,
            Err(error) => return feedback.problem(explain(&error)),
        };
        let command = command.clone();
        feedback.attempt_locally(async move {
            let put = client::commands::save_workflow(Some(&command), edited).await;
            put.map(|put| match put {
                Ok(()) => on_close(),
                Err(NameTaken::ByAnother) => feedback.problem(words::name_taken()),
                Err(NameTaken::ByPanel) => feedback.problem(words::name_built_in()),
            })
        });
    };
    let inputs = move || {
        shape.track();
        let count = draft.read_untracked().inputs.len();
        (0..count).map(|at| input_row(editing, at)).collect_view()
    };
    view! {
        <form class="card stack workflow-editor" aria-label=title on:submit=submit>
            <div class="options-pair">
                <label class="field">
                    {words::name}
                    <input type="text" node_ref=autofocus() value=first.name on:input=move |it| draft.write().name = event_target_value(&it) />
                </label>
                {text_field(words::description, first.description, move |text| draft.write().description = text)}
            </div>
            {text_field(words::start, first.start, move |text| draft.write().start = text)}
            <h3>{words::inputs}</h3>
            {inputs}
            <div>
                <button type="button" class="button" on:click=move |_| editing.reshape(|it| _ = it.add_input(words::new_label()))>
                    <Icon glyph=Glyph::PLUS />{words::add_input}
                </button>
            </div>
            <h3>{words::steps}</h3>
            {steps(editing)}
            {feedback.view()}
            {controls::save_or_cancel(on_close)}
        </form>
    }
}

fn input_row(editing: Editing, at: usize) -> AnyView {
    let draft = editing.draft;
    let input = draft.read_untracked().inputs[at].clone();
    let change = move |change: &dyn Fn(&mut workflow::Input)| {
        _ = draft.write().inputs.get_mut(at).map(change)
    };
    let is_secret = Memo::new(move |_| draft.read().inputs.get(at).is_some_and(|it| it.secret));
    let default = move || {
        let input =
            (!is_secret.get()).then(|| draft.read_untracked().inputs.get(at).cloned())??;
        let text = (input.default.as_ref()).map(|_| first_text(&input, &serde_json::Value::Null));
        Some(text_field(
            words::default,
            text.unwrap_or_default(),
            move |text| change(&|it| it.set_default(&text)),
        ))
    };
    let (name, reference, label) = (
        input.name.clone(),
        input.reference(),
        input.label().to_owned(),
    );
    let remove = controls::words::remove_named(&label);
    view! {
        <div class="workflow-input" role="group" aria-label=label.clone()>
            {text_field(words::label, label.clone(), move |text| change(&|it| it.description.clone_from(&text)))}
            <div>{default}</div>
            {tick_box(words::secret, input.secret, move |is_on| change(&|it| it.set_secret(is_on)))}
            <p class="muted small" hidden=move || draft.read().uses(&name)>
                {words::unused(&reference)}" "
                <button type="button" class="button small" on:click=move |_| editing.reshape(|it| _ = it.inputs.remove(at))>{remove}</button>
            </p>
        </div>
    }
    .into_any()
}

fn explain(error: &FormatError) -> String {
    match error {
        FormatError::Missing("name") | FormatError::Invalid("name", _) => {
            words::needs_name().into()
        }
        FormatError::Invalid("steps", _) => words::needs_step().into(),
        FormatError::Invalid("start", _) => words::bad_start().into(),
        FormatError::InStep(number, cause)
            if matches!(**cause, FormatError::NotAnEarlierStep(_)) =>
        {
            words::needs_earlier(*number)
        }
        other => words::cannot_save(&other.to_string()),
    }
}
