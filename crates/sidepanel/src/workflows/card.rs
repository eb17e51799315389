//! A run's card: its steps, their progress, and how it ended.

use client::settings::WORKFLOWS;
use conversation::context::Item;
use leptos::prelude::*;
use session::{Progress, Stage, ToolError};
use ui::{Glyph, IconButton};
use workflow::{InputError, StartError, command_of, repair::HandedOver};

use super::{
    amending,
    failure::{explain, problem},
    form::InputForm,
    long_text::long_text,
    step_list::{Mark, step_list},
};
use crate::{
    chat::{
        entry::{Question, Starter, WorkflowRun},
        state::Chat,
    },
    link::encoded,
    words,
};

#[component]
pub fn RunCard(chat: Chat, run: WorkflowRun) -> impl IntoView {
    let progress = RwSignal::from(run.progress.clone());
    let stage = Memo::new(move |_| progress.read().stage.clone());
    let done = Memo::new(move |_| progress.read().results.len());
    let workflow = run.workflow.clone();
    let (name, total) = (
        StoredValue::new(workflow.name().to_owned()),
        workflow.steps().len(),
    );

    let rows = RwSignal::from(run.rows.clone());
    let of_rows =
        Memo::new(move |_| (rows.read().as_ref()).map(|it| (it.batch.done(), it.batch.rows.len())));
    let status = move || match stage.get() {
        _ if let Some((done, all)) = of_rows.get() => words::rows_done(done, all),
        Stage::Ready | Stage::Refused(_) => String::new(),
        Stage::Running => words::step_of((done.get() + 1).min(total), total),
        Stage::Finished => words::run_finished().into(),
        Stage::Stopped { .. } | Stage::Failed { .. } => words::steps_done(done.get(), total),
    };
    let handed = StoredValue::new(run.clone());
    let hand_over = move |_| {
        let text = match &mut progress.write().stage {
            Stage::Failed { hand_over, .. } => hand_over.take(),
            _ => None,
        };
        let Some(text) = text else { return };
        let name = name.get_value();
        let run = handed.get_value();
        let finishes = HandedOver {
            workflow: (*run.workflow).clone(),
            inputs: run.inputs.get_untracked(),
            done: done.get_untracked(),
        };
        chat.ask(Question {
            finishes: Some(finishes.into()),
            text: words::finish_workflow(&name, done.get_untracked() + 1),
            context: vec![Item::File {
                name: format!("{}.json", command_of(&name)),
                text,
                original: None,
            }],
            ..Question::default()
        });
        chat.focus.notify();
    };
    let is_the_users = matches!(run.starter, Starter::User { .. });
    let own = run.clone();
    let ending = move || {
        match stage.get() {
            Stage::Refused(error) => problem(refusal(&error)),
            _ if of_rows.get().is_some() => ().into_any(),
            Stage::Stopped { may_have_happened: true } => view! { <p class="notice warning small">{words::stopped_while_acting(done.get() + 1)}</p> }.into_any(),
            Stage::Stopped { .. } => view! { <p class="muted small">{words::stopped}</p> }.into_any(),
            Stage::Failed {
                error,
                hand_over: offered,
            } => {
                let cause = words::stopped_at(done.get() + 1, &explain(&error));
                let buttons = offered.filter(|_| is_the_users).map(|_| view! {
                    <div class="row">
                        {amending::choices(chat, &own, &error)}
                        <button class="button" on:click=hand_over>{words::hand_over}</button>
                    </div>
                });
                (long_text(cause, problem), buttons).into_any()
            }
            Stage::Ready | Stage::Running | Stage::Finished => ().into_any(),
        }
    };
    let about = Some(workflow.description().to_owned()).filter(|text| !text.is_empty());
    let edit = is_the_users.then(|| edit_button(chat, workflow.command()));
    let own = run.clone();
    let doubt = move || {
        let is_ready = stage.get() == Stage::Ready && of_rows.get().is_none();
        is_ready.then(|| amending::second_try(chat, &own))
    };
    let form = is_the_users.then(|| view! { <InputForm chat run stage /> });
    view! {
        <div class="entry">
            <section class="card stack workflow" aria-label=move || words::workflow_named(&name.read_value())>
                <header>
                    <h2>{format!("/{}", workflow.command())}</h2>
                    <span class="muted small" role="status">{status}</span>
                    {edit}
                    {about.map(|text| view! { <p class="muted small">{text}</p> })}
                </header>
                {step_list(workflow.steps(), move |at| mark(&progress.read(), at))}
                {ending}
                {doubt}
                {form}
            </section>
        </div>
    }
}

/// Opens a saved workflow in the options page.
fn edit_button(chat: Chat, command: String) -> AnyView {
    let saved = ui::setting::follow(WORKFLOWS);
    let page = chrome::runtime::url(&format!(
        "options.html?edit={}#workflows",
        encoded(&command)
    ));
    let open = move |_| {
        let page = page.clone();
        chat.tasks
            .spawn(async move { drop(chrome::tabs::create(&page, true).await) });
    };
    let is_saved = move || saved.read().iter().any(|it| it.command() == command);
    view! { <span hidden=move || !is_saved()><IconButton glyph=Glyph::EDIT label=words::edit_workflow on_click=open /></span> }.into_any()
}

fn mark(progress: &Progress, at: usize) -> Mark {
    match (progress.results.get(at), &progress.stage) {
        (Some(content), _) => Mark::Done(content.clone()),
        _ if at > progress.results.len() => Mark::Waiting,
        (_, Stage::Running) => Mark::Running,
        (
            _,
            Stage::Stopped {
                may_have_happened: true,
            }
            | Stage::Failed {
                error: ToolError::Uncertain(_),
                ..
            },
        ) => Mark::Uncertain,
        (_, Stage::Stopped { .. } | Stage::Failed { .. }) => Mark::NotDone,
        _ => Mark::Waiting,
    }
}

fn refusal(error: &StartError) -> String {
    match error {
        StartError::Unresolved(steps) => {
            let names: Vec<_> = steps.iter().map(|(_, name)| name.as_str()).collect();
            words::unresolved(&names.join(words::comma()))
        }
        StartError::Input(InputError::Missing(name)) => words::input_missing(name),
        StartError::Input(InputError::Invalid(name, _)) => words::input_invalid(name),
        StartError::Input(_) => error.to_string(),
    }
}
