//! Starts the schedules' runs at their times, and keeps the alarm and the news up to date.

mod announcing;
mod prompt;
mod replay;
mod running;

use std::{cell::RefCell, collections::HashMap};

use chrome::{alarms, locks, runtime, storage::SESSION};
use client::{clock, settings::SCHEDULES};
use futures::{FutureExt, channel::oneshot};
use schedule::{GRACE, NEWS_KEY, News, Outcome, Schedule, ScheduleId};
use wasm_bindgen_futures::spawn_local;

const ALARM: &str = "schedules";
/// Nothing tells the worker that the time zone has changed, so it looks again this often.
const LONGEST_WAIT: i64 = 3_600_000;

thread_local! {
    /// The runs of this worker. Dropping a sender stops its run.
    static STOPPERS: RefCell<HashMap<ScheduleId, Option<oneshot::Sender<()>>>> = RefCell::default();
}

pub fn follow() {
    SCHEDULES.watch(|_| wake()).forget();
    wake();
}

pub fn wake() {
    spawn_local(change(|_| None));
}

pub fn run_now(id: ScheduleId) {
    spawn_local(change(move |it| {
        (it.id == id).then(|| it.begin(clock::now()))?
    }));
}

pub fn stop(id: ScheduleId) {
    STOPPERS.with_borrow_mut(|it| it.get_mut(&id).map(Option::take));
}

/// Has `own` change each schedule, and then deals with what is due. `own` gives the time of a run that
/// it has begun.
async fn change(own: impl Fn(&mut Schedule) -> Option<i64>) {
    let _one_at_a_time = locks::acquire(NEWS_KEY).await;
    let (mut list, news) = futures::join!(SCHEDULES.get(), SESSION.get::<News>(NEWS_KEY));
    let now = clock::now();
    // With no news, Chrome has only just started, and was closed at any time that has passed.
    let earliest = news.ok().flatten().map_or(now, |_| now - GRACE);
    let (mut begun, mut not_run) = (Vec::new(), Vec::new());
    let advance = |list: &mut Vec<Schedule>| {
        for schedule in list {
            let mut began = own(schedule);
            let is_ours =
                began.is_some() || STOPPERS.with_borrow(|it| it.contains_key(&schedule.id));
            if !is_ours && schedule.end(Outcome::CutShort, None) {
                not_run.push((schedule.clone(), Outcome::CutShort));
            }
            let due = schedule.advance(now, earliest, clock::offset);
            not_run.extend(due.not_run.into_iter().map(|it| (schedule.clone(), it)));
            began = began.or(due.begun);
            begun.extend(began.map(|_| schedule.clone()));
        }
    };
    if !list.is_empty() {
        match SCHEDULES.update(advance).await {
            Ok(stored) => list = stored,
            // A run that is not on record could be made twice, so none starts.
            Err(error) => {
                web_sys::console::error_1(&format!("No schedule could run: {error}").into());
                _ = alarms::set(ALARM, now + GRACE).await;
                return;
            }
        }
    }
    STOPPERS.with_borrow_mut(|it| it.retain(|id, _| list.iter().any(|it| it.id == *id)));
    begun.into_iter().for_each(start);
    for (schedule, outcome) in not_run {
        announcing::notify(&schedule, &outcome).await;
    }
    _ = match list.iter().filter_map(|it| it.next(clock::offset)).min() {
        Some(next) => alarms::set(ALARM, next.min(now + LONGEST_WAIT)).await,
        None => alarms::clear(ALARM).await,
    };
    _ = SESSION.set(NEWS_KEY, &News::of(&list)).await;
}

fn start(schedule: Schedule) {
    let (stopper, stopped) = oneshot::channel();
    STOPPERS.with_borrow_mut(|it| it.insert(schedule.id, Some(stopper)));
    spawn_local(runtime::staying_awake(async move {
        let stopped = stopped.map(drop).boxed_local().shared();
        let outcome = running::run(&schedule, stopped.clone()).await;
        announcing::notify(&schedule, &outcome).await;
        let undelivered = announcing::send(&schedule, &outcome, stopped).await.err();
        change(|it| {
            if it.id == schedule.id {
                it.end(outcome.clone(), undelivered.clone());
                STOPPERS.with_borrow_mut(|all| all.remove(&it.id));
            }
            None
        })
        .await;
    }));
}
