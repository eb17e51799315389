//! One schedule in the list.

use client::{clock, settings::SCHEDULES};
use leptos::prelude::*;
use schedule::{Approval, Schedule, Times, Weekday, Work};
use session::link::Wish;

use super::{Shared, runs, words};
use crate::controls::Confirm;

pub(super) fn row(shared: Shared, first: Schedule) -> AnyView {
    let Shared {
        schedules,
        saved,
        worker,
        editing,
        feedback,
    } = shared;
    let id = first.id;
    let schedule = Memo::new(move |_| {
        let listed = schedules.read();
        listed
            .iter()
            .find(|it| it.id == id)
            .unwrap_or(&first)
            .clone()
    });
    let change = move |change: fn(&mut Schedule)| {
        feedback.attempt_locally(SCHEDULES.update(move |list| {
            list.iter_mut().filter(|it| it.id == id).for_each(change);
        }));
    };
    let is_running = move || schedule.read().is_running();
    let standing = move || {
        let schedule = schedule.read();
        let asks = |it: &session::Approval| it.client.as_ref() == Some(&schedule.name);
        let is_waiting = (worker.latest.read().iter()).any(|it| it.approvals.iter().any(asks));
        match schedule.next(clock::offset) {
            _ if is_running() && is_waiting => words::waiting().to_owned(),
            _ if is_running() => words::running().to_owned(),
            Some(next) => words::next(&runs::moment(next)),
            None => words::paused().to_owned(),
        }
    };
    let approval = move || schedule.read().work.approval(&saved.read());
    let warning = move || {
        let (schedule, saved) = (schedule.read(), saved.read());
        let Work::Workflow { inputs, .. } = &schedule.work else {
            return None;
        };
        let workflow = schedule
            .work
            .workflow(&saved)
            .ok_or(schedule::Cause::WorkflowGone);
        match workflow.and_then(|it| schedule::check(it, inputs)) {
            Err(cause) => Some(runs::explain(&cause)),
            Ok(()) => (approval() == Approval::Lapsed).then(|| words::lapsed().to_owned()),
        }
    };
    let about = move || {
        let schedule = schedule.read();
        let work = match &schedule.work {
            Work::Workflow { command, .. } => format!("/{command}"),
            Work::Prompt { .. } => words::prompt().to_owned(),
        };
        let writes = match approval() {
            Approval::Holds => words::unattended(),
            _ => words::asks(),
        };
        format!("{work} · {} · {writes}", describe(&schedule.times))
    };
    let trouble = move || {
        let text = runs::headline(schedule.read().trouble()?);
        let dismiss = move |_| change(|it| it.runs.iter_mut().for_each(|run| run.seen = true));
        Some(view! {
            <div class="notice error row">
                <span>{text}</span>
                <button type="button" class="button" on:click=dismiss>{words::dismiss}</button>
            </div>
        })
    };
    let run_or_stop = move |_| match untrack(is_running) {
        true => worker.send(&Wish::StopSchedule(id)),
        false => worker.send(&Wish::RunSchedule(id)),
    };
    let delete = move || {
        editing.maybe_update(|it| it.take_if(|it| *it == id).is_some());
        feedback.attempt_locally(SCHEDULES.update(move |list| list.retain(|it| it.id != id)));
    };
    view! {
        <li class="schedule">
            <div>
                <strong>{move || schedule.read().name.clone()}</strong>" "<span class="muted">{standing}</span>
                <p class="muted small">{about}</p>
            </div>
            <button type="button" class="button" disabled=move || worker.latest.read().is_none() on:click=run_or_stop>
                {move || if is_running() { words::stop() } else { words::run_now() }}
            </button>
            <button type="button" class="button" on:click=move |_| change(|it| it.set_paused(!it.paused, clock::now()))>
                {move || if schedule.read().paused { words::resume() } else { words::pause() }}
            </button>
            <button type="button" class="button" disabled=move || editing.read().is_some() on:click=move |_| editing.set(Some(id))>
                {words::edit}
            </button>
            <Confirm label=words::delete question=words::delete_question on_confirm=delete />
            {move || warning().map(|text| view! { <p class="notice warning">{text}</p> })}
            {trouble}
            <details class="small" hidden=move || schedule.read().runs.is_empty()>
                <summary>{words::runs}</summary>
                <ul class="schedule-lines">{move || schedule.read().runs.iter().rev().map(runs::line).collect_view()}</ul>
            </details>
        </li>
    }
    .into_any()
}

fn describe(times: &Times) -> String {
    let days = match times.days.len() == Weekday::ALL.len() {
        true => words::daily().to_owned(),
        false => Vec::from_iter(times.days.iter().map(|it| words::day(*it)())).join(" "),
    };
    format!("{days} {}", times.typed())
}
