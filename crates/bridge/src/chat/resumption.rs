//! Going on from an answer that did not finish, and telling a server that forgets what was done.

use actions::{Index, naming::Mention};
use guidance::result::{RESOLVED, abridged, short};
use serde_json::{Value, json};

use super::{
    answer::{Answer, StepState},
    batch::is_write,
};

const RECAP_BYTES: usize = 8_000;
const RAN_ALREADY: &str = "Not run: this already ran before the turn was interrupted. Go on from \
    the step after it.";

/// The latest steps of `answers`, which come oldest first, one to a line.
pub fn recap<'a>(answers: impl DoubleEndedIterator<Item = &'a Answer>) -> Option<String> {
    let mut room = RECAP_BYTES;
    let steps = answers.flat_map(|answer| &answer.steps).rev();
    let lines = steps.map_while(|step| {
        let outcome = match &step.state {
            StepState::Done(output) => short(&step.tool, output),
            StepState::Failed(error) => short(&step.tool, &json!({ "error": error })),
            StepState::Running | StepState::Abandoned => "no result; it may have run".into(),
        };
        let line = format!("{} {} -> {outcome}", step.tool, abridged(&step.input));
        room = room.checked_sub(line.len())?;
        Some(line)
    });
    let mut lines: Vec<_> = lines.collect();
    lines.reverse();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// The writes that ran before a turn failed. The first request to repeat each is refused; a model
/// that asks again, once told, means it.
#[derive(Debug, Clone, Default)]
pub struct Ran(Vec<Write>);

#[derive(Debug, Clone)]
struct Write {
    tool: String,
    input: Value,
    /// The name of its control, where its index is from a panel that has since closed.
    name: Option<String>,
}

impl Ran {
    /// Adds the writes of an answer. A call that got no result may have run.
    pub fn note(
        &mut self,
        answer: &Answer,
        was_stored: bool,
        is_lent_write: impl Fn(&str, &Value) -> bool,
    ) {
        for step in &answer.steps {
            let output = step.output().unwrap_or(&Value::Null);
            let is_lasting = is_write(&step.tool)
                && !step.tool.ends_with("navigate")
                && !step.tool.ends_with("open_tab");
            if (is_lasting || is_lent_write(&step.tool, &step.input))
                && !matches!(step.state, StepState::Failed(_))
            {
                let name = output["target"]["name"].as_str().filter(|_| was_stored);
                self.0.push(Write {
                    tool: step.tool.clone(),
                    input: comparable(&step.tool, &step.input, &output[RESOLVED]),
                    name: name.map(str::to_owned),
                });
            }
        }
    }

    /// `resolved` is what the call's names were taken for, and `name_at` gives a control's name.
    pub fn admit(
        &mut self,
        tool: &str,
        input: &Value,
        resolved: &Value,
        name_at: impl Fn(Index) -> Option<String>,
    ) -> Result<(), String> {
        let input = comparable(tool, input, resolved);
        let name = Mention::new(&input["index"].to_string())
            .index
            .and_then(name_at);
        let before = self.0.len();
        self.0.retain(|write| {
            let mut again = input.clone();
            if write.name.is_some() && write.name == name {
                again["index"] = write.input["index"].clone();
            } else if write.name.is_some() {
                return true;
            }
            write.tool != tool || write.input != again
        });
        if self.0.len() < before {
            Err(RAN_ALREADY.into())
        } else {
            Ok(())
        }
    }
}

fn comparable(tool: &str, input: &Value, resolved: &Value) -> Value {
    let mut input = actions::as_understood(tool, input, resolved).unwrap_or_else(|| input.clone());
    if let Some(fields) = input.as_object_mut().filter(|it| it.contains_key("index")) {
        fields.shift_remove("tab_id");
    }
    input
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::answer::Step;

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
        let mut ran = Ran::default();
        ran.note(&answer(), was_stored, |_, _| false);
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
