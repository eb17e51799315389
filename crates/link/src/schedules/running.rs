//! One scheduled run: a caller of its own, in tabs of its own.

use std::{pin::pin, rc::Rc};

use chrome::tabs;
use client::{ApiError, plugins};
use conversation::context::clip;
use extension_state::registry::{Station, StationId};
use futures::future::{Either, LocalBoxFuture, Shared, select};
use page::ChromePages;
use schedule::{Cause, Outcome, Schedule, Work};
use session::{Caller, Task, lending::Loan};

use super::{prompt, replay};
use crate::hub;

/// The rest is in the history.
const RESULT_LENGTH: usize = 4_000;

/// Ends when the user stops the run, or deletes its schedule.
pub type Stopped = Shared<LocalBoxFuture<'static, ()>>;

pub async fn run(schedule: &Schedule, stopped: Stopped) -> Outcome {
    let ended = match &schedule.work {
        Work::Workflow { inputs, .. } => replay::run(schedule, inputs, stopped).await,
        Work::Prompt { text, station } => prompt::run(schedule, text, station, stopped).await,
    };
    match ended {
        Ok(Some(result)) => Outcome::Finished {
            result: clip(&result, RESULT_LENGTH),
        },
        Ok(None) => Outcome::Stopped,
        Err(mut cause) => {
            if let Cause::Step { words, .. } | Cause::Other { words } = &mut cause {
                *words = clip(words, RESULT_LENGTH);
            }
            Outcome::Failed { cause }
        }
    }
}

/// Lends `work` a new caller, and closes the tabs that it has opened, but for one that the user is in.
pub async fn as_caller<T>(
    schedule: &Schedule,
    station: StationId,
    task: Task,
    work: impl AsyncFnOnce(&Rc<Caller>) -> T,
) -> T {
    let hub = hub::get();
    let caller = hub.session.caller(ChromePages::default(), station);
    let caller = Rc::new(caller.named(schedule.name.clone()));
    caller.begin(task);
    caller.title_turn(schedule.name.clone());
    caller.leave_unattended();
    let output = hub
        .tasks
        .holding(&schedule.name, &caller, work(&caller))
        .await;
    for tab in caller.opened_tabs() {
        if tabs::get(tab.0).await.is_ok_and(|it| !it.active) {
            _ = tabs::remove(tab.0).await;
        }
    }
    output
}

pub async fn unless<T>(stopped: Stopped, work: impl Future<Output = T>) -> Option<T> {
    match select(stopped, pin!(work)).await {
        Either::Left(_) => None,
        Either::Right((output, _)) => Some(output),
    }
}

/// The plugins of those stations that answer, and the failure of one that does not.
pub async fn loans(lenders: impl Iterator<Item = &Station>) -> (Vec<Loan>, Option<Cause>) {
    let (mut loans, mut failure) = (Vec::new(), None);
    for station in lenders.filter(|it| it.may_lend()) {
        match plugins::of(station).await {
            Ok(list) => loans.extend(list.map(|list| Loan {
                lender: station.id.clone(),
                list,
            })),
            Err(error) => failure = Some(cause_of(error)),
        }
    }
    (loans, failure)
}

pub fn cause_of(error: ApiError) -> Cause {
    match error {
        ApiError::Unreachable | ApiError::TimedOut => Cause::StationDown,
        other => Cause::other(other),
    }
}
