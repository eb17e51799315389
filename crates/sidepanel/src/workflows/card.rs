//! A run's card: its steps, their progress, and how it ended.

use conversation::context::{Item, clip};
use leptos::prelude::*;
use session::{Progress, Stage, ToolError};
use workflow::{InputError, StartError, command_of};

use super::{
    failure::explain,
    form::InputForm,
    step_list::{Mark, step_list},
};
use crate::{
    chat::{
        entry::{Question, Starter, WorkflowRun},
        state::Chat,
    },
    words,
};

const CAUSE_LENGTH: usize = 2_000;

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

    let status = move || match stage.get() {
        Stage::Ready | Stage::Refused(_) => String::new(),
        Stage::Running => words::step_of((done.get() + 1).min(total), total),
        Stage::Finished => words::run_finished().into(),
        Stage::Stopped { .. } | Stage::Failed { .. } => words::steps_done(done.get(), total),
    };
    let hand_over = move |_| {
        let text = match &mut progress.write().stage {
            Stage::Failed { hand_over, .. } => hand_over.take(),
            _ => None,
        };
        let Some(text) = text else { return };
        let name = name.get_value();
        chat.ask(Question {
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
    let is_the_users = matches!(run.starter, Starter::User(_));
    let ending = move || {
        match stage.get() {
            Stage::Refused(error) => problem(refusal(&error)),
            Stage::Stopped { may_have_happened: true } => view! { <p class="notice warning small">{words::stopped_while_acting(done.get() + 1)}</p> }.into_any(),
            Stage::Stopped { .. } => view! { <p class="muted small">{words::stopped}</p> }.into_any(),
            Stage::Failed {
                error,
                hand_over: offered,
            } => {
                let cause = clip(&explain(&error), CAUSE_LENGTH);
                let button = offered.filter(|_| is_the_users).map(|_| view! {
                <div><button class="button" on:click=hand_over>{words::hand_over}</button></div>
            });
                (problem(words::stopped_at(done.get() + 1, &cause)), button).into_any()
            }
            Stage::Ready | Stage::Running | Stage::Finished => ().into_any(),
        }
    };
    let about = Some(workflow.description().to_owned()).filter(|text| !text.is_empty());
    let form = match run.starter.clone() {
        Starter::User(first_input) => Some(view! { <InputForm chat run stage first_input /> }),
        Starter::Agent => None,
    };
    view! {
        <div class="entry">
            <section class="card stack workflow" aria-label=move || words::workflow_named(&name.read_value())>
                <header>
                    <h2>{format!("/{}", command_of(workflow.name()))}</h2>
                    <span class="muted small" role="status">{status}</span>
                    {about.map(|text| view! { <p class="muted small">{text}</p> })}
                </header>
                {step_list(workflow.steps(), move |at| mark(&progress.read(), at))}
                {ending}
                {form}
            </section>
        </div>
    }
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

pub fn problem(text: String) -> AnyView {
    view! { <p class="notice error" role="alert">{text}</p> }.into_any()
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
