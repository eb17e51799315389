//! "Save as workflow", under an answer that did something.

use conversation::{context::one_line, recording::record, turn::Turn};
use leptos::{ev, prelude::*};
use workflow::{
    Entered, FormatError, MAX_NAME, MAX_STEPS, Recording, command_of, saved::NameTaken,
};

use super::{
    failure::problem,
    step_list::{Mark, step_list},
};
use crate::{chat::state::Chat, focus, note::Note, words};

const VALUE_LENGTH: usize = 80;

#[component]
pub fn SaveAsWorkflow(chat: Chat, turn: ReadSignal<Turn>) -> impl IntoView {
    let editing = RwSignal::new(None);
    let open = move |_| match record(&turn.read_untracked().answer) {
        None => chat
            .note
            .set(Some(Note::Info(words::nothing_to_save().into()))),
        recording => editing.set(recording),
    };
    move || match editing.get() {
        Some(recording) => view! { <Editor chat recording editing /> }.into_any(),
        None => view! {
            <div><button class="button small" on:click=open>{words::save_as_workflow}</button></div>
        }
        .into_any(),
    }
}

#[component]
pub fn Editor(
    chat: Chat,
    recording: Recording,
    editing: RwSignal<Option<Recording>>,
) -> impl IntoView {
    let name = RwSignal::new(recording.suggested_name());
    let asked: Vec<_> = recording
        .entered()
        .iter()
        .map(|_| RwSignal::new(true))
        .collect();
    let values = (!asked.is_empty()).then(|| {
        let choices = recording.entered().iter().zip(&asked).map(|(it, asked)| choice(it, *asked));
        view! { <fieldset><legend>{words::ask_each_time}</legend>{choices.collect_view()}</fieldset> }
    });
    let steps = step_list(recording.steps(), |_| Mark::Waiting);
    let error = RwSignal::new(None::<String>);
    let close = move || {
        editing.try_set(None);
        chat.focus.notify();
    };

    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let name = name.get_untracked();
        let workflow = match recording.workflow(&name, |at| asked[at].get_untracked()) {
            Ok(workflow) => workflow,
            Err(cause) => return error.set(Some(explain(&cause))),
        };
        chat.tasks.spawn(async move {
            let failure = match client::commands::save_workflow(None, workflow).await {
                Err(fault) => ui::errors::explain(&client::browser_fault(fault)),
                Ok(Err(NameTaken::ByAnother)) => words::workflow_name_taken().into(),
                Ok(Err(NameTaken::ByPanel)) => words::name_built_in(&command_of(&name)),
                Ok(Ok(())) => {
                    chat.note
                        .set(Some(Note::Info(words::workflow_saved(&command_of(&name)))));
                    return close();
                }
            };
            error.try_set(Some(failure));
        });
    };
    let escape = move |event: ev::KeyboardEvent| {
        if ui::keys::is_plain_escape(&event) {
            close();
        }
    };
    view! {
        <form class="card stack workflow" aria-label=words::save_as_workflow on:submit=submit on:keydown=escape>
            <label class="field">
                {words::workflow_name}
                <input type="text" node_ref=focus::on_arrival() maxlength=MAX_NAME value=name.get_untracked() on:input=move |event| name.set(event_target_value(&event)) />
            </label>
            {steps}
            {values}
            {move || error.get().map(problem)}
            <div class="row">
                <button class="button primary">{words::save_workflow}</button>
                <button type="button" class="button" on:click=move |_| close()>{words::cancel}</button>
            </div>
        </form>
    }
}

fn choice(entered: &Entered, asked: RwSignal<bool>) -> AnyView {
    let detail = match &entered.value {
        Some(value) => one_line(value, VALUE_LENGTH),
        None => words::secret_not_saved().into(),
    };
    view! {
        <label class="workflow-choice">
            <input type="checkbox" checked disabled=entered.value.is_none() on:change=move |event| asked.set(event_target_checked(&event)) />
            <span>{entered.label.clone()}" "<span class="muted small">{detail}</span></span>
        </label>
    }
    .into_any()
}

fn explain(error: &FormatError) -> String {
    match error {
        FormatError::Missing("name") | FormatError::Invalid("name", _) => {
            words::workflow_needs_name().into()
        }
        FormatError::TooManySteps(_) => words::too_many_steps(MAX_STEPS),
        other => words::cannot_save(&other.to_string()),
    }
}
