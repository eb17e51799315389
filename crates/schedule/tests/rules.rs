#![allow(clippy::unwrap_used)]

use schedule::*;
use serde_json::{Value, json};
use workflow::{Workflow, saved::SavedWorkflow};

const HOUR: i64 = 3_600_000;
const DAY: i64 = 24 * HOUR;
/// 00:00 UTC on the Sundays of 2026 on which Berlin's clocks change, an hour later.
const MARCH_29: i64 = 1_774_742_400_000;
const OCTOBER_25: i64 = 1_792_886_400_000;

fn berlin(at: i64) -> i64 {
    HOUR * (1 + i64::from((MARCH_29 + HOUR..OCTOBER_25 + HOUR).contains(&at)))
}

fn utc(_: i64) -> i64 {
    0
}

fn daily(at: &str) -> Times {
    Times::parse(Weekday::ALL.into(), at).unwrap()
}

fn at_nine() -> Schedule {
    serde_json::from_value(json!({
        "id": 1, "name": "Nine", "work": {"kind": "prompt", "text": "Hi", "station": "st-1"},
        "times": daily("9:00"), "paused": false, "notify": false, "since": 0, "runs": [],
    }))
    .unwrap()
}

fn tick(schedule: &mut Schedule, now: i64) -> Due {
    schedule.advance(now, now - GRACE, utc)
}

fn workflow(mut file: Value) -> Workflow {
    file["name"] = "order".into();
    Workflow::parse(&file).unwrap()
}

#[test]
fn nine_stays_nine_when_the_clocks_change() {
    let due = daily("09:00").between(MARCH_29 - DAY, MARCH_29 + DAY, berlin);
    assert_eq!(due, [MARCH_29 - DAY + 8 * HOUR, MARCH_29 + 7 * HOUR]);
}

#[test]
fn a_time_that_the_clock_skips_or_repeats_is_due_once() {
    let on = |day, at| daily(at).between(day - 3 * HOUR, day + 12 * HOUR, berlin);
    assert_eq!(on(MARCH_29, "02:30"), [MARCH_29 + 3 * HOUR / 2]);
    assert_eq!(on(MARCH_29, "02:30 03:30"), [MARCH_29 + 3 * HOUR / 2]);
    assert_eq!(on(OCTOBER_25, "02:30"), [OCTOBER_25 + HOUR / 2]);
    assert_eq!(on(OCTOBER_25, "03:00"), [OCTOBER_25 + 2 * HOUR]);
}

#[test]
fn a_weekday_is_that_of_the_local_clock() {
    let mondays = Times::parse([Weekday::Mon].into(), "00:00").unwrap();
    let first = MARCH_29 + 22 * HOUR;
    assert_eq!(mondays.after(MARCH_29, berlin), Some(first));
    assert_eq!(mondays.after(first, berlin), Some(first + 7 * DAY));
}

#[test]
fn times_are_read_as_people_list_them_and_a_bad_one_is_named() {
    assert_eq!(daily("17：30，9:00; 09:00").typed(), "09:00, 17:30");
    for bad in ["24:00", "9", "9:5", "9:60", "9:00pm", "65535:00"] {
        let error = TimesError::NotATime(bad.into());
        assert_eq!(Times::parse(Weekday::ALL.into(), bad), Err(error));
    }
    assert_eq!(Times::parse([].into(), "9:00"), Err(TimesError::NoDay));
}

#[test]
fn a_time_runs_once_and_never_late() {
    let mut schedule = at_nine();
    assert_eq!(tick(&mut schedule, 9 * HOUR - 1), Due::default());
    assert!(tick(&mut schedule, 9 * HOUR + GRACE).begun.is_some());
    schedule.end(Outcome::Stopped, None);
    assert_eq!(tick(&mut schedule, 9 * HOUR + GRACE), Due::default());
    let late = tick(&mut schedule, 3 * DAY + 9 * HOUR + GRACE + 1);
    assert_eq!(late.begun, None);
    assert_eq!(late.not_run, [Outcome::Missed { count: 3 }]);
    assert_eq!(News::of(&[schedule]).troubled, ["Nine"]);
}

#[test]
fn a_run_that_has_not_ended_skips_its_successors_and_outlasts_them_in_the_list() {
    let mut schedule = at_nine();
    tick(&mut schedule, 9 * HOUR);
    for day in 1..30 {
        let due = tick(&mut schedule, day * DAY + 9 * HOUR);
        assert_eq!((due.begun, due.not_run), (None, vec![Outcome::Skipped]));
    }
    assert_eq!((schedule.runs.len(), schedule.begin(0)), (10, None));
}

#[test]
fn a_failure_stays_listed_until_it_is_seen() {
    let mut schedule = at_nine();
    for day in 0..30 {
        tick(&mut schedule, day * DAY + 9 * HOUR);
        schedule.end(
            if day == 0 {
                Outcome::CutShort
            } else {
                Outcome::Stopped
            },
            None,
        );
    }
    assert_eq!(schedule.trouble().unwrap().outcome, Outcome::CutShort);
}

#[test]
fn nothing_runs_or_is_missed_during_a_pause() {
    let mut schedule = at_nine();
    schedule.set_paused(true, 0);
    assert_eq!(tick(&mut schedule, 9 * HOUR), Due::default());
    schedule.set_paused(false, 5 * DAY);
    assert_eq!(tick(&mut schedule, 5 * DAY), Due::default());
    assert_eq!(schedule.next(utc), Some(5 * DAY + 9 * HOUR));
}

#[test]
fn an_approval_lapses_when_even_a_default_changes() {
    let saved = |default: &str| {
        let inputs = json!({"seed": {"default": default}});
        SavedWorkflow(workflow(
            json!({"inputs": inputs, "steps": [{"capability": "sow"}]}),
        ))
    };
    let work = Work::Workflow {
        command: "order".into(),
        inputs: json!({}),
        approved: Some(saved("Kale")),
    };
    assert_eq!(work.approval(&[saved("Kale")]), Approval::Holds);
    assert_eq!(work.approval(&[saved("Leek")]), Approval::Lapsed);
}

#[test]
fn a_step_is_approved_only_where_the_workflow_says_that_it_acts() {
    let click = json!({"capability": "browser_click"});
    let steps = json!([
        click,
        {"capability": "sow"},
        {"capability": "browser_navigate", "input": {"url": "{{steps.2.content}}"}},
        click,
        {"capability": "browser_click", "input": {"site": "b.test"}},
    ]);
    let workflow = workflow(json!({"start": "https://a.test/", "steps": steps}));
    let named = |at| String::from_iter(places_of(&workflow, at).iter().map(ToString::to_string));
    assert_eq!(
        [0, 1, 2, 3, 4].map(named),
        ["a.test", "sow", "", "", "b.test"]
    );
}

#[test]
fn a_workflow_that_needs_a_secret_or_the_tab_in_front_cannot_be_scheduled() {
    let checked = |file| check(&workflow(file), &json!({}));
    let steps = json!([{"capability": "browser_read_page"}]);
    assert_eq!(checked(json!({"steps": steps})), Err(Cause::NoStartPage));
    assert_eq!(
        checked(json!({"steps": steps, "start": "https://a.test/"})),
        Ok(())
    );
    let secret = json!({"steps": steps, "inputs": {"pin": {"secret": true}}});
    assert_eq!(checked(secret), Err(Cause::NeedsSecret));
}

#[test]
fn steps_that_changed_after_the_tick_are_saved_unapproved() {
    let of = |capability| workflow(json!({"steps": [{"capability": capability}]}));
    let form = Form {
        name: "Sow".into(),
        command: Some("order".into()),
        approved: Some(of("sow")),
        ..Form::default()
    };
    let saved_with = |shown: Workflow| {
        let made = form.schedule(ScheduleId(1), Some(&shown), &[], 0).unwrap();
        made.work.approval(&[SavedWorkflow(shown)])
    };
    assert_eq!(saved_with(of("sow")), Approval::Holds);
    assert_eq!(saved_with(of("reap")), Approval::NotGiven);
}
