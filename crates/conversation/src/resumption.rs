//! Going on from an answer that did not finish, and telling a server that forgets what was done.

use actions::{Action, Output};
use guidance::result::{RESOLVED, abridged, short};
use serde_json::{Value, json};
use session::EarlierWrites;

use crate::answer::{Answer, StepState};

const RECAP_BYTES: usize = 8_000;

/// The latest steps of `answers`, which come oldest first, one to a line.
pub fn recap<'a>(answers: impl DoubleEndedIterator<Item = &'a Answer>) -> Option<String> {
    let mut room = RECAP_BYTES;
    let steps = answers.flat_map(|answer| &answer.steps).rev();
    let lines = steps.map_while(|step| {
        let outcome = match &step.state {
            StepState::Done(output) => short(&step.tool, output),
            StepState::Failed(error) | StepState::Uncertain(Some(error)) => {
                short(&step.tool, &json!({ "error": error }))
            }
            StepState::Running | StepState::Abandoned | StepState::Uncertain(None) => {
                "no result; it may have run".into()
            }
        };
        let line = format!("{} {} -> {outcome}", step.tool, abridged(&step.input));
        room = room.checked_sub(line.len())?;
        Some(line)
    });
    let mut lines: Vec<_> = lines.collect();
    lines.reverse();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// Adds the writes of an answer that failed. A call that got no result may have run.
pub fn note_writes(
    writes: &mut EarlierWrites,
    answer: &Answer,
    was_stored: bool,
    is_write: impl Fn(&str, &Value) -> bool,
) {
    for step in &answer.steps {
        let can_be_repeated = matches!(step.action(), Some(Action::Navigate | Action::OpenTab));
        if is_write(&step.tool, &step.input)
            && !can_be_repeated
            && !matches!(step.state, StepState::Failed(_))
        {
            let name = match step.typed_output() {
                Some(Output::Outcome(outcome)) if was_stored => outcome.target.map(|it| it.name),
                _ => None,
            };
            let resolved = &step.output().unwrap_or(&Value::Null)[RESOLVED];
            writes.add(&step.tool, &step.input, resolved, name);
        }
    }
}

#[cfg(test)]
mod tests {
    use actions::Index;

    use super::*;
    use crate::answer::Step;

    fn answer() -> Answer {
        let step = |tool: &str, input, state| Step {
            id: "1".into(),
            tool: tool.into(),
            input,
            state,
        };
        let sent = json!({"changed": true, "target": {"name": "Send"}, RESOLVED: {"/index": 3}});
        let steps = vec![
            step(
                "browser_read_page",
                json!({}),
                StepState::Done(json!({"text": "Hi"})),
            ),
            step(
                "browser_click",
                json!({"index": 2}),
                StepState::Failed("Gone".into()),
            ),
            step(
                "browser_click",
                json!({"element": "Send"}),
                StepState::Done(sent),
            ),
        ];
        Answer {
            steps,
            ..Answer::default()
        }
    }

    fn admits(was_stored: bool, calls: &[(&str, u32)]) -> Vec<bool> {
        let mut ran = EarlierWrites::default();
        note_writes(&mut ran, &answer(), was_stored, |tool, _| {
            Action::named(tool).is_some_and(Action::is_write)
        });
        let name_at = |index: Index| Some(if index.0 == 9 { "Send" } else { "Other" }.to_owned());
        let admit = |(tool, index): &(&str, u32)| {
            ran.admit(tool, &json!({"index": index}), &Value::Null, name_at)
                .is_ok()
        };
        calls.iter().map(admit).collect()
    }

    #[test]
    fn a_write_that_ran_is_refused_and_one_that_failed_is_not() {
        let calls = [
            ("browser_read_page", 3),
            ("browser_click", 2),
            ("browser_click", 3),
            ("browser_click", 3),
        ];
        assert_eq!(admits(false, &calls), [true, true, false, true]);
    }

    #[test]
    fn after_the_panel_was_closed_a_write_is_known_by_the_name_of_its_control() {
        assert_eq!(
            admits(true, &[("browser_click", 3), ("browser_click", 9)]),
            [true, false]
        );
    }

    #[test]
    fn a_recap_has_a_line_for_each_of_the_latest_steps() {
        let lines = recap([answer()].iter()).unwrap();
        assert!(lines.ends_with(
            "{\"error\":\"Gone\"}\nbrowser_click {\"element\":\"Send\"} -> {\"target\":\"Send\"}"
        ));
        assert!(recap(vec![answer(); 500].iter()).unwrap().len() < RECAP_BYTES + 500);
        assert_eq!(recap([Answer::default()].iter()), None);
    }
}
