//! Schedules: when one is due, what the user approved for it, and how its runs ended.
//!
//! Invariants: no I/O; the time and the time zone come in as arguments. Each due time is dealt with
//! once, as a run, a miss or a skip. Instants are Unix milliseconds.

mod form;
mod run;
mod times;
mod work;

use serde::{Deserialize, Serialize};

pub use form::{Form, FormError};
pub use run::{Cause, Outcome, Run};
pub use times::{MAX_TIMES, TimeOfDay, Times, TimesError, Weekday, Zone};
pub use work::{Approval, Work, check, places_of};

pub const MAX_SCHEDULES: usize = 20;
pub const MAX_PROMPT: usize = 10_000;
const KEPT_RUNS: usize = 10;
/// How late Chrome's alarm may ring for a run to begin all the same.
pub const GRACE: i64 = 2 * times::MINUTE;
/// An approval ends this long after its run began, so that a run which slept does not write on waking.
pub const APPROVAL_LASTS: i64 = 30 * times::MINUTE;
/// The key of the [`News`] in `chrome.storage.session`.
pub const NEWS_KEY: &str = "schedule-news";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ScheduleId(pub i64);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    pub id: ScheduleId,
    pub name: String,
    pub work: Work,
    pub times: Times,
    pub paused: bool,
    pub notify: bool,
    /// The capability that is sent each result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    /// Every due time up to this instant has been dealt with.
    pub since: i64,
    /// Oldest first.
    pub runs: Vec<Run>,
}

/// All that the panel and the toolbar icon need to know.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct News {
    pub running: bool,
    /// The names of the schedules with a run that went wrong, of which the user has yet to hear.
    pub troubled: Vec<String>,
}

/// What the passing of time came to.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Due {
    /// A run that is now listed as under way, and has to be started.
    pub begun: Option<i64>,
    pub not_run: Vec<Outcome>,
}

impl Schedule {
    pub fn next(&self, zone: Zone) -> Option<i64> {
        self.times.after(self.since, zone).filter(|_| !self.paused)
    }

    /// Deals with the times that have come. One before `earliest` is too long ago to run.
    pub fn advance(&mut self, now: i64, earliest: i64, zone: Zone) -> Due {
        // A clock that was far ahead must not silence the schedule until that day comes.
        if self.since > now + times::DAY {
            self.since = now;
        }
        let mut due = Due::default();
        let mut passed = self.times.between(self.since, now, zone);
        let Some(&last) = passed.last().filter(|_| !self.paused) else {
            return due;
        };
        self.since = last;
        let timely = passed.pop_if(|at| *at >= earliest);
        if let Some(&at) = passed.last() {
            let count = passed.len();
            self.list(at, Outcome::Missed { count });
            due.not_run.push(Outcome::Missed { count });
        }
        match timely {
            Some(at) if self.is_running() => {
                self.list(at, Outcome::Skipped);
                due.not_run.push(Outcome::Skipped);
            }
            Some(_) => due.begun = self.begin(now),
            None => {}
        }
        due
    }

    /// Lists a run as under way, unless one is.
    pub fn begin(&mut self, now: i64) -> Option<i64> {
        (!self.is_running()).then(|| {
            self.list(now, Outcome::Running);
            now
        })
    }

    /// Ends the run that is under way, and says whether there was one.
    pub fn end(&mut self, outcome: Outcome, undelivered: Option<Cause>) -> bool {
        let running = (self.runs.iter_mut()).find(|it| it.outcome == Outcome::Running);
        running
            .map(|run| (run.outcome, run.undelivered, run.seen) = (outcome, undelivered, false))
            .is_some()
    }

    /// The times that pass during a pause are not missed.
    pub fn set_paused(&mut self, paused: bool, now: i64) {
        (self.paused, self.since) = (paused, self.since.max(now));
    }

    pub fn is_running(&self) -> bool {
        self.runs.iter().any(|it| it.outcome == Outcome::Running)
    }

    pub fn trouble(&self) -> Option<&Run> {
        self.runs.iter().rfind(|it| it.went_wrong() && !it.seen)
    }

    fn list(&mut self, at: i64, outcome: Outcome) {
        self.runs.push(Run {
            at,
            outcome,
            undelivered: None,
            seen: false,
        });
        if self.runs.len() > KEPT_RUNS {
            let trouble = self.trouble().cloned();
            let may_go = |it: &Run| it.outcome != Outcome::Running && Some(it) != trouble.as_ref();
            self.runs.extract_if(.., |it| may_go(it)).next();
        }
    }
}

impl News {
    pub fn of(schedules: &[Schedule]) -> Self {
        let troubled = schedules.iter().filter(|it| it.trouble().is_some());
        Self {
            running: schedules.iter().any(Schedule::is_running),
            troubled: troubled.map(|it| it.name.clone()).collect(),
        }
    }
}

/// Adds a schedule, or puts it in the place of the one of its id, whose runs and pause it takes over.
/// False if there is no room.
pub fn put(list: &mut Vec<Schedule>, schedule: Schedule) -> bool {
    match list.iter().position(|it| it.id == schedule.id) {
        Some(at) => {
            let old = std::mem::replace(&mut list[at], schedule);
            (list[at].runs, list[at].paused) = (old.runs, old.paused);
        }
        None if list.len() >= MAX_SCHEDULES => return false,
        None => list.push(schedule),
    }
    true
}
