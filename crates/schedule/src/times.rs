//! Days of the week and times of day, on the user's own clock.

use std::{collections::BTreeSet, fmt};

use serde::{Deserialize, Serialize};

pub(crate) const MINUTE: i64 = 60_000;
pub(crate) const DAY: i64 = 24 * 60 * MINUTE;
pub const MAX_TIMES: usize = 48;
/// Missed times are counted no further back.
const LOOK_BACK: i64 = 366 * DAY;

/// How far the local clock is ahead of UTC at an instant. The browser has the zones' rules, so
/// none is bundled.
pub type Zone = fn(i64) -> i64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weekday {
    Mon,
    Tue,
    Wed,
    Thu,
    Fri,
    Sat,
    Sun,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeOfDay {
    minutes: u16,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Times {
    pub days: BTreeSet<Weekday>,
    pub at: BTreeSet<TimeOfDay>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TimesError {
    NoDay,
    NoTime,
    NotATime(String),
    TooMany,
}

impl Weekday {
    pub const ALL: [Self; 7] = {
        use Weekday::*;
        [Mon, Tue, Wed, Thu, Fri, Sat, Sun]
    };

    /// Day 0, the first of 1970, was a Thursday.
    fn of_day(day: i64) -> Self {
        Self::ALL[(day + 3).rem_euclid(7) as usize]
    }
}

impl TryFrom<String> for TimeOfDay {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let read = || {
            let (hour, minute) = text.split_once([':', '：']).filter(|it| it.1.len() == 2)?;
            let (hour, minute) = (hour.parse::<u16>().ok()?, minute.parse::<u16>().ok()?);
            (hour < 24 && minute < 60).then(|| hour * 60 + minute)
        };
        read().map(|minutes| Self { minutes }).ok_or(text)
    }
}

impl fmt::Display for TimeOfDay {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:02}:{:02}", self.minutes / 60, self.minutes % 60)
    }
}

impl From<TimeOfDay> for String {
    fn from(time: TimeOfDay) -> Self {
        time.to_string()
    }
}

impl Times {
    /// `typed` lists times of the 24-hour clock.
    pub fn parse(days: BTreeSet<Weekday>, typed: &str) -> Result<Self, TimesError> {
        let at = typed
            .split(|it: char| it.is_whitespace() || ",;，、".contains(it))
            .filter(|it| !it.is_empty())
            .map(|it| TimeOfDay::try_from(it.to_owned()).map_err(TimesError::NotATime))
            .collect::<Result<BTreeSet<_>, _>>()?;
        match at.len() {
            _ if days.is_empty() => Err(TimesError::NoDay),
            0 => Err(TimesError::NoTime),
            1..=MAX_TIMES => Ok(Self { days, at }),
            _ => Err(TimesError::TooMany),
        }
    }

    pub fn typed(&self) -> String {
        Vec::from_iter(self.at.iter().map(TimeOfDay::to_string)).join(", ")
    }

    pub fn after(&self, instant: i64, zone: Zone) -> Option<i64> {
        let week = self.between(instant, instant + 8 * DAY, zone);
        week.first().copied()
    }

    /// In order, the due times later than `from` and no later than `to`.
    pub fn between(&self, from: i64, to: i64, zone: Zone) -> Vec<i64> {
        let from = from.max(to - LOOK_BACK);
        let days = (from.div_euclid(DAY) - 1..=to.div_euclid(DAY) + 1)
            .filter(|day| self.days.contains(&Weekday::of_day(*day)));
        let on =
            |day: i64| (self.at.iter()).map(move |it| day * DAY + i64::from(it.minutes) * MINUTE);
        let due = days.flat_map(on).map(|local| instant_of(local, zone));
        Vec::from_iter(BTreeSet::from_iter(
            due.filter(|at| from < *at && *at <= to),
        ))
    }
}

/// A time that the clock shows twice is its first showing. One that the clock skips comes as much
/// later as the clock jumped.
fn instant_of(local: i64, zone: Zone) -> i64 {
    let (before, after) = (zone(local - DAY), zone(local + DAY));
    let holds = |offset: i64| zone(local - offset) == offset;
    match !holds(before) && holds(after) {
        true => local - after,
        false => local - before,
    }
}
