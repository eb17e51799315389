//! Notices a model whose steps lead nowhere.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use crate::result::error_of;

/// The turn ends after this many steps in a row that brought nothing new.
const PATIENCE: u32 = 5;
/// Going over old ground, as through a calendar for a second date, is work. A result is no news
/// only if it came within this many steps, or has come this often.
const RECENT_STEPS: usize = 8;
const OFTEN: u32 = 5;
/// These differ between two visits to one page.
const FLEETING: [&str; 3] = ["tab_id", "cursor", "next_cursor"];

const REPEATED: &str = "You made this same call before, with the same result. Do not repeat it. \
    If the task is done, say so; otherwise try another way.";
const FRUITLESS: &str = "Your last steps changed nothing and showed nothing new. Try another way, \
    or tell the user what is in the way.";
const GIVE_UP: &str = "These steps are leading nowhere, so the turn ends here. Without calling \
    tools, tell the user what is done, what is not, and what is in the way.";

/// One call and its result. A failure is `{"error": text}`.
#[derive(Debug, Clone, Copy)]
pub struct Attempt<'a> {
    pub tool: &'a str,
    pub input: &'a Value,
    pub output: &'a Value,
}

/// With the words to say to the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Moving,
    Nudge(&'static str),
    Stuck(&'static str),
}

#[derive(Debug, Default)]
pub struct Progress {
    times_seen: HashMap<u64, u32>,
    recent: VecDeque<Vec<u64>>,
    idle_steps: u32,
}

impl Progress {
    /// Going back to a page that was seen before is common, so one idle step alone is let pass.
    pub fn step<'a>(&mut self, attempts: impl IntoIterator<Item = Attempt<'a>>) -> Verdict {
        let (mut step, mut has_moved) = (Vec::new(), false);
        for attempt in attempts {
            let print = attempt.fingerprint();
            let times = self.times_seen.entry(print).or_default();
            let is_news = *times < OFTEN && !self.recent.iter().any(|it| it.contains(&print));
            *times += 1;
            has_moved |= is_news && attempt.had_effect();
            step.push(print);
        }
        self.idle_steps = if has_moved { 0 } else { self.idle_steps + 1 };
        let is_repeat = self.recent.front() == Some(&step);
        self.recent.push_front(step);
        self.recent.truncate(RECENT_STEPS);
        match self.idle_steps {
            PATIENCE.. => Verdict::Stuck(GIVE_UP),
            _ if is_repeat => Verdict::Nudge(REPEATED),
            2.. => Verdict::Nudge(FRUITLESS),
            _ => Verdict::Moving,
        }
    }
}

impl Attempt<'_> {
    fn had_effect(self) -> bool {
        error_of(self.output).is_none() && self.output["changed"] != false
    }

    /// A link has a new index on each visit, so a move is known by where it led. Elsewhere the
    /// index tells one of many like rows from the next.
    fn fingerprint(self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.tool.hash(&mut hasher);
        if self.output["navigated"].is_null() {
            absorb(self.input, &mut hasher);
        }
        absorb(self.output, &mut hasher);
        hasher.finish()
    }
}

fn absorb(value: &Value, hasher: &mut DefaultHasher) {
    match value {
        Value::Object(fields) => {
            for (key, value) in fields {
                match (key.as_str(), value.as_str()) {
                    ("elements", Some(outline)) => outline.lines().for_each(|line| {
                        let control = line.strip_prefix('[').and_then(|it| it.split_once(']'));
                        control.map_or(line, |(_, rest)| rest).hash(hasher);
                    }),
                    (key, _) if FLEETING.contains(&key) || key == crate::result::RESOLVED => {}
                    _ => absorb(value, hasher),
                }
            }
        }
        other => other.to_string().hash(hasher),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// A letter for each step: moving, nudged or stuck.
    fn verdicts(count: u32, step: impl Fn(u32) -> (Value, Value)) -> String {
        let mut progress = Progress::default();
        let judge = |(input, output): (Value, Value)| match progress.step([Attempt {
            tool: "browser_click",
            input: &input,
            output: &output,
        }]) {
            Verdict::Moving => 'm',
            Verdict::Nudge(_) => 'n',
            Verdict::Stuck(_) => 's',
        };
        (0..count).map(step).map(judge).collect()
    }

    #[test]
    fn the_same_call_with_the_same_result_is_nudged_and_then_stopped() {
        assert_eq!(
            verdicts(6, |_| (json!({"index": 1}), json!({"changed": true}))),
            "mnnnns"
        );
    }

    #[test]
    fn different_calls_that_change_nothing_or_fail_are_stopped() {
        assert_eq!(
            verdicts(5, |n| (json!({"index": n}), json!({"changed": false}))),
            "mnnns"
        );
        assert_eq!(
            verdicts(5, |n| (json!({}), json!({"error": format!("No {n}")}))),
            "mnnns"
        );
    }

    #[test]
    fn going_round_between_two_pages_is_stopped_though_their_indices_are_new() {
        let visit = |n: u32| {
            let arrival =
                json!({"navigated": {"url": n % 2}, "elements": format!("[{n}] link \"Other\"")});
            (json!({"index": n}), arrival)
        };
        assert_eq!(verdicts(7, visit), "mmmnnns");
    }

    #[test]
    fn a_long_way_may_be_gone_again_but_not_for_ever() {
        let round = |n: u32| {
            (
                json!({"index": 1}),
                json!({"elements": format!("text \"Month {}\"", n % 12)}),
            )
        };
        assert_eq!(verdicts(65, round), "m".repeat(61) + "nnns");
    }

    #[test]
    fn repetitive_work_that_gets_somewhere_is_left_alone() {
        let paging = |n: u32| {
            (
                json!({"index": 1}),
                json!({"elements": format!("text \"Page {n}\"")}),
            )
        };
        let like_rows = |n: u32| (json!({"index": n}), json!({"elements": "gone \"Dismiss\""}));
        let back_to_a_list = |n: u32| {
            (
                json!({}),
                json!({"url": if n.is_multiple_of(2) { 0 } else { n }}),
            )
        };
        for run in [
            verdicts(30, paging),
            verdicts(30, like_rows),
            verdicts(30, back_to_a_list),
        ] {
            assert_eq!(run, "m".repeat(30));
        }
    }
}
