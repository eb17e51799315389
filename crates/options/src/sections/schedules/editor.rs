//! The form of a schedule, in which the user approves a workflow's steps.

use std::collections::BTreeSet;

use chrome::permissions;
use client::{clock, plugins, settings::SCHEDULES};
use leptos::{ev, prelude::*, task::spawn_local};
use schedule::{
    Approval, Form, FormError, MAX_PROMPT, MAX_SCHEDULES, MAX_TIMES, ScheduleId, TimesError,
    Weekday,
};
use workflow::Workflow;

use super::{Shared, needed, runs, words};
use crate::{
    controls::{self, autofocus, choice, on_escape},
    feedback::Feedback,
    live::Stations,
    sections::workflows::{
        fields::{text_field, tick_box},
        steps::summary,
    },
};

const CHANNEL_PREFIX: &str = "send_to_";

#[component]
pub(super) fn Editor(
    shared: Shared,
    id: ScheduleId,
    on_close: impl Fn() + Copy + 'static,
) -> impl IntoView {
    let (
        Shared {
            schedules, saved, ..
        },
        stations,
    ) = (shared, expect_context::<Stations>());
    let old = schedules.get_untracked().into_iter().find(|it| it.id == id);
    let mut first = old.as_ref().map(Form::of).unwrap_or_default();
    let holds = old.is_some_and(|it| it.work.approval(&saved.read_untracked()) == Approval::Holds);
    first.approved.take_if(|_| !holds);
    let active = stations.get_untracked().active().map(|it| it.id.clone());
    let is_known = |id: &_| stations.get_untracked().station(id).is_some();
    first.station = first.station.filter(is_known).or(active);
    let (form, feedback) = (RwSignal::new(first.clone()), Feedback::default());
    let command = Memo::new(move |_| form.read().command.clone());
    let workflow = Memo::new(move |_| {
        let (saved, command) = (saved.read(), command.get()?);
        Some(saved.iter().find(|it| it.command() == command)?.0.clone())
    });

    let channels = RwSignal::new(BTreeSet::from_iter(first.channel.clone()));
    spawn_local(async move {
        for station in stations
            .get_untracked()
            .stations
            .iter()
            .filter(|it| it.may_lend())
        {
            let listed = plugins::of(station).await.ok().flatten();
            let names = listed
                .into_iter()
                .flat_map(|it| it.capabilities)
                .map(|it| it.name);
            channels
                .try_update(|all| all.extend(names.filter(|it| it.starts_with(CHANNEL_PREFIX))));
        }
    });

    let save = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let shown = workflow.get_untracked();
        let made = form.read_untracked().schedule(
            id,
            shown.as_ref(),
            &schedules.read_untracked(),
            clock::now(),
        );
        let schedule = match made {
            Ok(schedule) => schedule,
            Err(error) => return feedback.problem(explain(&error)),
        };
        let asked = permissions::request(&needed(schedule.notify));
        feedback.attempt_locally(async move {
            if !asked.await? {
                feedback.problem(words::refused());
                return Ok(());
            }
            let mut fits = true;
            SCHEDULES
                .update(|list| fits = schedule::put(list, schedule))
                .await?;
            match fits {
                true => on_close(),
                false => feedback.problem(words::too_many(MAX_SCHEDULES)),
            }
            Ok(())
        });
    };
    let chosen = |event: &ev::Event| Some(event_target_value(event)).filter(|it| !it.is_empty());
    let commands = move || {
        let all = BTreeSet::from_iter(
            saved
                .read()
                .iter()
                .map(|it| it.command())
                .chain(command.get_untracked()),
        );
        let own = command.get_untracked();
        all.into_iter()
            .map(|it| option(format!("/{it}"), it, own.as_ref()))
            .collect_view()
    };
    let channel_options = move || {
        let own = form.read_untracked().channel.clone();
        let named = |it: String| {
            option(
                it.trim_start_matches(CHANNEL_PREFIX).into(),
                it,
                own.as_ref(),
            )
        };
        channels.get().into_iter().map(named).collect_view()
    };
    let work = move || match (command.get(), workflow.get()) {
        (None, _) => prompt(form, stations),
        (_, Some(workflow)) => steps(form, workflow),
        (_, None) => view! { <p class="notice warning">{words::workflow_gone}</p> }.into_any(),
    };
    let day = |day: Weekday| {
        tick_box(words::day(day), first.days.contains(&day), move |is_on| {
            form.update(|it| {
                _ = if is_on {
                    it.days.insert(day)
                } else {
                    it.days.remove(&day)
                }
            });
        })
    };
    view! {
        <form class="card stack" aria-label=words::form on:submit=save on:keydown=on_escape(on_close)>
            <label class="field">
                {words::name}
                <input type="text" node_ref=autofocus() prop:value=first.name.clone() on:input=move |it| form.write().name = event_target_value(&it) />
            </label>
            <label class="field">
                {words::work}
                <select on:change=move |it| form.write().choose(chosen(&it))>
                    <option value="">{words::prompt}</option>
                    {commands}
                </select>
            </label>
            {work}
            <fieldset class="schedule-days" aria-label=words::days>{Weekday::ALL.map(day).collect_view()}</fieldset>
            {text_field(words::times, first.times.clone(), move |it| form.write().times = it)}
            {tick_box(words::notify, first.notify, move |it| form.write().notify = it)}
            <label class="field" hidden=move || channels.read().is_empty()>
                {words::channel}
                <select on:change=move |it| form.write().channel = chosen(&it)>
                    <option value="">{words::no_channel}</option>
                    {channel_options}
                </select>
            </label>
            {feedback.view()}
            {controls::save_or_cancel(on_close)}
        </form>
    }
}

fn option(label: String, value: String, chosen: Option<&String>) -> AnyView {
    let is_chosen = chosen == Some(&value);
    view! { <option value=value selected=is_chosen>{label}</option> }.into_any()
}

fn prompt(form: RwSignal<Form>, stations: Stations) -> AnyView {
    let Form {
        prompt, station, ..
    } = form.get_untracked();
    let hint = move || match station
        .as_ref()
        .and_then(|id| stations.get().station(id).cloned())
    {
        Some(station) => words::prompt_hint(&station.name),
        None => words::needs_station().into(),
    };
    view! {
        <label class="field">
            {words::prompt_text}
            <textarea rows="3" prop:value=prompt on:input=move |it| form.write().prompt = event_target_value(&it) />
        </label>
        <p class="muted small">{hint}</p>
    }
    .into_any()
}

/// All that an approval covers is on screen: each step's whole input, and the place where it may act.
fn steps(form: RwSignal<Form>, workflow: Workflow) -> AnyView {
    let fields = workflow.inputs().iter().filter(|it| !it.secret).map(|input| {
        let (name, text) = (input.name.clone(), form.read_untracked().text_of(input));
        let rows = text.lines().count().clamp(1, 5);
        let edit = move |event| _ = form.write().inputs.insert(name.clone(), event_target_value(&event).into());
        view! { <label class="field">{input.label().to_owned()}<textarea rows=rows prop:value=text on:input=edit /></label> }
    });
    let lines = workflow.steps().iter().enumerate().map(|(at, step)| {
        let place = schedule::places_of(&workflow, at).pop().filter(|_| step.acts_on_page());
        let (input, step) = (step.input.to_string(), step.clone());
        view! {
            <li>
                {move || summary(&step)}<span class="muted">{place.map(|it| format!(" · {it}"))}</span>
                <p class="muted small"><code>{input}</code></p>
            </li>
        }
    });
    let (fields, lines) = (fields.collect_view(), lines.collect_view());
    let start = workflow.start_page().map(str::to_owned);
    let shown = StoredValue::new(workflow);
    let is_ticked = move || form.read().approved.as_ref() == Some(&*shown.read_value());
    let tick = move |event| {
        form.write().approved = event_target_checked(&event).then(|| shown.get_value())
    };
    view! {
        {fields}
        {start.map(|url| view! { <p class="muted small">{move || words::starts_at(&url)}</p> })}
        <ol class="schedule-lines">{lines}</ol>
        {choice(words::approve, words::approve_hint, view! { <input type="checkbox" prop:checked=is_ticked on:change=tick /> })}
    }
    .into_any()
}

fn explain(error: &FormError) -> String {
    match error {
        FormError::Name => words::needs_name().into(),
        FormError::NameTaken => words::name_taken().into(),
        FormError::Prompt => words::needs_prompt(MAX_PROMPT),
        FormError::NoStation => words::needs_station().into(),
        FormError::Input(label) => words::needs_input(label),
        FormError::Work(cause) => runs::explain(cause),
        FormError::Times(TimesError::NoDay) => words::no_day().into(),
        FormError::Times(TimesError::NoTime) => words::no_time().into(),
        FormError::Times(TimesError::NotATime(text)) => words::not_a_time(text),
        FormError::Times(TimesError::TooMany) => words::too_many_times(MAX_TIMES),
    }
}
